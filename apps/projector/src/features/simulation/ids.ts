import { createHash, randomUUID } from 'node:crypto';
import { SIMULATED_ID_PREFIX } from '#domain/log/sift';

/**
 * Follows the prefix in every id that we make up. Paddle's own have a digit there, so none can
 * collide.
 */
const MARK = 'sim';

/** An id as long as one of Paddle's. The same seed gives the same id. */
export function simulatedId(prefix: string, seed: string = randomUUID()): string {
  const digest = createHash('sha256').update(`${prefix}${seed}`).digest('hex');
  return `${prefix}${MARK}${digest.slice(0, 23)}`;
}

/**
 * An event id with the prefix of Paddle's own simulator, so that production and reconciliation
 * ignore it too. Each is greater than the last, which orders the events of one step.
 */
export function simulatedEventId(): string {
  const tick = process.hrtime.bigint().toString(16).padStart(16, '0');
  return `${SIMULATED_ID_PREFIX}${MARK}${tick}${randomUUID().slice(0, 7)}`;
}

export function isOwnEvent(eventId: string): boolean {
  return eventId.startsWith(`${SIMULATED_ID_PREFIX}${MARK}`);
}
