import { setTimeout as delay } from 'node:timers/promises';
import type { Sql } from '#infra/database/connection';
import type { Database } from '#infra/database/database';
import type { OnProgress } from '../admin/caller.js';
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

/** Works through the background lane, beside any running projector, until it is empty. */
export async function settle(database: Database, onProgress?: OnProgress): Promise<void> {
  const total = await backlog(database, null);
  let done = 0;
  while (await backlog(database, 1)) {
    const count = await projectNext(database, 'background');
    if (count === 0) await delay(20);
    onProgress?.('Replaying', Math.min((done += count), total), total);
  }
}

async function backlog(sql: Sql, upTo: number | null): Promise<number> {
  const [row] = await sql.query<{ count: number }>(
    'SELECT count(*) FROM (SELECT FROM paddle.queue WHERE is_background LIMIT $1) waiting',
    [upTo],
  );
  return row?.count ?? 0;
}
