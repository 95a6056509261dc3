import { createHash } from 'node:crypto';
import { snapshotTypeOf } from '#domain/log/event';
import type { NewEvent } from '#infra/database/append-events';
import type { Listed } from './listed.js';

/**
 * The event that records a listed entity. Its id is a hash of its facts, so the same state is
 * logged only once. `supersedes`, the id of an event that it must overrule, changes that hash.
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
