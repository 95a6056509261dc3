import { isInteger, parse, stringify } from 'lossless-json';
import { asObject } from '../json.js';

const MAX_DEPTH = 500;
const UNSTORABLE_TEXT = /\0|\p{Surrogate}/u;

/**
 * `custom_data` as JSON text for a jsonb column, or undefined if PostgreSQL cannot hold it.
 * The browser can put anything there, and nothing that it puts there may stop an event.
 */
export function storableCustomData(customData: unknown, body: string): string | undefined {
  if (customData == null || !everyLeaf(customData, isStorable)) return undefined;
  return everyLeaf(customData, isExact) ? JSON.stringify(customData) : withAllDigits(body);
}

function everyLeaf(value: unknown, holds: (leaf: unknown) => boolean, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return holds(value);
  return (
    depth < MAX_DEPTH &&
    Object.entries(value).every(([key, child]) => holds(key) && everyLeaf(child, holds, depth + 1))
  );
}

function isStorable(leaf: unknown): boolean {
  if (typeof leaf === 'string') return !UNSTORABLE_TEXT.test(leaf);
  return typeof leaf !== 'number' || Number.isFinite(leaf);
}

function isExact(leaf: unknown): boolean {
  return typeof leaf !== 'number' || Math.abs(leaf) <= Number.MAX_SAFE_INTEGER;
}

/** `JSON.parse` rounds a 64-bit account id to its neighbour's, so the body is read again. */
function withAllDigits(body: string): string | undefined {
  try {
    return stringify(asObject(asObject(parseExactly(body)).data).custom_data);
  } catch {
    return undefined;
  }
}

/** As `JSON.parse`, but a whole number that it would round is a bigint. */
export function parseExactly(json: string): unknown {
  return parse(json, null, (digits) =>
    isInteger(digits) && !isExact(Number(digits)) ? BigInt(digits) : Number(digits),
  );
}
