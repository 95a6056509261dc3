import type { Connection, Sql } from '#infra/database/connection';
import { Contended } from '#infra/database/faults';
import { messageOf } from '#infra/errors';
import { redactErased } from '../erasure/redact-erased.js';
import { readHistories } from './read-histories.js';

/**
 * Deals with an entity that could not be stored, so that it delays no other.
 * A row that the site has locked is tried again soon. Anything else is flagged for an admin.
 */
export async function setAside(tx: Connection, entityId: string, error: unknown): Promise<void> {
  await (error instanceof Contended ? postpone(tx, entityId) : giveUp(tx, entityId, error));
  // Whoever takes it up next starts from the bodies.
  await tx.query(
    `UPDATE paddle.outcomes SET facts = NULL
     WHERE event_id = ANY (ARRAY(SELECT event_id FROM paddle.events WHERE entity_id = $1))`,
    [entityId],
  );
}

/** No refold will follow, and an erased customer's data must not stay for want of one. */
async function giveUp(tx: Connection, entityId: string, error: unknown): Promise<void> {
  const events = (await readHistories(tx, [entityId], false)).get(entityId) ?? [];
  while (await redactErased(tx, events));
  await flag(tx, entityId, error);
}

function postpone(tx: Sql, entityId: string): Promise<unknown> {
  return tx.query(
    `INSERT INTO paddle.queue (is_background, entity_id, event_id, queued_at, retry_at)
     SELECT true, $1, e.event_id, coalesce(e.received_at, now()), clock_timestamp() + interval '1s'
     FROM (SELECT) AS always
     LEFT JOIN paddle.events e ON e.entity_id = $1
       AND NOT EXISTS (SELECT FROM paddle.outcomes o WHERE o.event_id = e.event_id)`,
    [entityId],
  );
}

/** Fails the events that were waiting, or else the newest one. */
function flag(tx: Sql, entityId: string, error: unknown): Promise<unknown> {
  return tx.query(
    `WITH history AS (
       SELECT e.event_id, e.event_type, e.occurred_at, s.subscription_id, s.state,
              row_number() OVER (ORDER BY e.occurred_at DESC) AS age
       FROM paddle.events e JOIN paddle.event_states s USING (event_id) WHERE e.entity_id = $1
     ), failed AS (
       INSERT INTO paddle.outcomes (event_id, event_type, occurred_at, subscription_id, state, reason)
       SELECT event_id, event_type, occurred_at, subscription_id, 'failed', $2 FROM history
       WHERE state = 'pending' OR age = 1 AND NOT EXISTS (SELECT FROM history WHERE state = 'pending')
       ON CONFLICT (event_id) DO UPDATE SET state = excluded.state, reason = excluded.reason
       RETURNING event_id, occurred_at, reason
     )
     INSERT INTO paddle.flags (entity_id, kind, subject, since, detail, revision)
     SELECT $1, 'failed_event', event_id, occurred_at, reason, reason FROM failed
     ON CONFLICT DO NOTHING`,
    [entityId, `The result could not be stored: ${messageOf(error)}. Mend that, then replay.`],
  );
}
