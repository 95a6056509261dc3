import { createHash } from 'node:crypto';
import { snapshotTypeOf } from '#domain/log/event';
import type { NewEvent } from '#infra/database/append-events';
import type { Listed } from './listed.js';

/**
 * The event that records a listed entity. Its id follows from what it says, so the log takes
 * it once. `supersedes` names an event of the same version that it must be placed after anyway.
 */
export function snapshotOf(
  { kind, id, json, facts, fetched_at }: Listed,
  supersedes?: string,
): NewEvent {
  const digest = createHash('sha256').update(JSON.stringify([id, facts, supersedes]));
  const head = {
    event_id: `snap_${digest.digest('hex').slice(0, 32)}`,
    event_type: snapshotTypeOf(kind),
    occurred_at: fetched_at,
  };
  const body = `${JSON.stringify(head).slice(0, -1)},"data":${json}}`;
  return { envelope: { ...head, entity_id: id }, body: Buffer.from(body) };
}
