import { createHash, randomUUID } from 'node:crypto';
import { SIMULATED_ID_PREFIX } from '#domain/log/sift';

/** Paddle's own ids begin with a digit. */
const MARK = 'sim';

/** An id as long as one of Paddle's. The same seed gives the same id. */
export function simulatedId(prefix: string, seed: string = randomUUID()): string {
  const digest = createHash('sha256').update(`${prefix}${seed}`).digest('hex');
  return `${prefix}${MARK}${digest.slice(0, 23)}`;
}

/** It begins as those of Paddle's simulator do, so production and reconciliation ignore it too. */
export function simulatedEventId(seed?: string): string {
  return simulatedId(SIMULATED_ID_PREFIX, seed);
}

export function isOwnEvent(eventId: string): boolean {
  return eventId.startsWith(`${SIMULATED_ID_PREFIX}${MARK}`);
}
