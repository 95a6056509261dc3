import type { Sql } from '#infra/database/connection';
import type { Database } from '#infra/database/database';
import { BATCH_SIZE, project } from './project.js';

export type Lane = 'live' | 'background';

const CLAIM = `
  DELETE FROM paddle.queue WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM paddle.queue
    WHERE is_background = $1 AND (retry_at IS NULL OR retry_at <= now())
    ORDER BY position LIMIT $2 FOR UPDATE SKIP LOCKED))
  RETURNING entity_id,
    (SELECT true FROM paddle.outcomes o WHERE o.event_id = queue.event_id) AS is_done`;

/** Projects one batch of queued work, and removes it in the same transaction. Returns its size. */
export async function projectNext(
  database: Database,
  lane: Lane,
  size = BATCH_SIZE,
): Promise<number> {
  let claimed: { entity_id: string; is_done: true | null }[] = [];
  await project(database, async (tx) => {
    claimed = await tx.query(CLAIM, [lane === 'background', size]);
    // A refold takes in all of an entity's events, so in a backlog most are done before their turn.
    return claimed.filter((row) => !row.is_done).map((row) => row.entity_id);
  });
  return claimed.length;
}

/** Queues a refold in the transaction that changes the seller's records, so a crash loses none. */
export async function enqueue(tx: Sql, entityIds: readonly string[]): Promise<void> {
  await tx.query(
    'INSERT INTO paddle.queue (is_background, entity_id) SELECT true, unnest($1::text[])',
    [entityIds],
  );
}
