import type { Cursor } from '../account.js';

const SERIAL_DIGITS = 16;

/** Each turn owns this many ids of events, of transactions and of adjustments. */
export const IDS_PER_TURN = 100;

/** Has Paddle's 26 characters, and sorts by serial number as Paddle's ids sort by time. */
export function idFor(prefix: string, seed: number, serial: number): string {
  return `${prefix}_01${String(seed).padStart(8, '0')}${String(serial).padStart(SERIAL_DIGITS, '0')}`;
}

/** Counts through `count` positions, starting at the one that holds the cursor's id. */
export function* positions(count: number, cursor: Cursor = {}, idsEach = 1): Generator<number> {
  const first = cursor.descending ? count - 1 : 0;
  let position = cursor.after
    ? Math.floor(Number(cursor.after.slice(-SERIAL_DIGITS)) / idsEach)
    : first;
  for (; position >= 0 && position < count; position += cursor.descending ? -1 : 1) yield position;
}
