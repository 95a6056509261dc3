import type { Sql } from '#infra/database/connection';
import type { Database } from '#infra/database/database';
import { BATCH_SIZE, project } from './project.js';

export type Lane = 'live' | 'background';

interface Claimed {
  entity_id: string;
  is_done: true | null;
}

const CLAIM = `
  DELETE FROM paddle.queue WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM paddle.queue
    WHERE is_background = $1 AND (retry_at IS NULL OR retry_at <= now())
    ORDER BY position LIMIT $2 FOR UPDATE SKIP LOCKED))
  RETURNING entity_id,
    (SELECT true FROM paddle.outcomes o WHERE o.event_id = queue.event_id) AS is_done`;

/** A refold takes in all of an entity's events, so in a backlog most are done before their turn. */
const MAX_CLAIMS = 10;

/**
 * Projects one batch of queued work, and removes it in the same transaction.
 * Returns how much that was, up to `size`, which means that there may be more.
 */
export async function projectNext(
  database: Database,
  lane: Lane,
  size = BATCH_SIZE,
): Promise<number> {
  let claimed = 0;
  await project(database, async (tx) => {
    const due = new Set<string>();
    claimed = 0;
    for (let claims = 0; claims < MAX_CLAIMS && due.size < size / 2; claims++) {
      const room = size - due.size;
      const rows = await tx.query<Claimed>(CLAIM, [lane === 'background', room]);
      for (const { entity_id, is_done } of rows) if (!is_done) due.add(entity_id);
      claimed += rows.length;
      if (rows.length < room) break;
    }
    return [...due];
  });
  return Math.min(claimed, size);
}

/** Queues a refold in the transaction that changes the seller's records, so a crash loses none. */
export async function enqueue(tx: Sql, entityIds: readonly string[]): Promise<void> {
  await tx.query(
    'INSERT INTO paddle.queue (is_background, entity_id) SELECT true, unnest($1::text[])',
    [entityIds],
  );
}
