import type { Sql } from '#infra/database/connection';
import { HORIZON } from '#infra/database/horizon';

/** New events take the live lane, and an admin's changes the background one. */
export type Lane = 'live' | 'background';

/** A row of `paddle.queue`, as far as a claim reads it. */
interface Claimed {
  entity_id: string;
  is_done: true | null;
}

/** A retry is due within a second, so a date beyond the horizon came from a clock that was fast. */
const CLAIM = `
  DELETE FROM paddle.queue WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM paddle.queue
    WHERE is_background = $1 AND (retry_at IS NULL OR retry_at <= now()
      OR retry_at > ${HORIZON} AND isfinite(retry_at))
    ORDER BY position LIMIT $2 FOR UPDATE SKIP LOCKED))
  RETURNING entity_id,
    (SELECT true FROM paddle.outcomes o WHERE o.event_id = queue.event_id) AS is_done`;

/** A refold takes in all of an entity's events, so in a backlog most are done before their turn. */
const MAX_CLAIMS = 10;

/** Takes up to `size` entities off a lane, which a rollback undoes. `claimed` counts their rows. */
export async function claim(
  tx: Sql,
  lane: Lane,
  size: number,
): Promise<{ entityIds: string[]; claimed: number }> {
  const due = new Set<string>();
  let claimed = 0;
  for (let claims = 0; claims < MAX_CLAIMS && due.size < size / 2; claims++) {
    const room = size - due.size;
    const rows = await tx.query<Claimed>(CLAIM, [lane === 'background', room]);
    for (const { entity_id, is_done } of rows) if (!is_done) due.add(entity_id);
    claimed += rows.length;
    if (rows.length < room) break;
  }
  return { entityIds: [...due], claimed };
}

/** Takes these entities' live work off the queue, for a caller that refolds them itself. */
export async function claimEntities(
  tx: Sql,
  entityIds: readonly string[],
): Promise<readonly string[]> {
  await tx.query(
    `DELETE FROM paddle.queue WHERE ctid = ANY (ARRAY(
       SELECT ctid FROM paddle.queue
       WHERE NOT is_background AND entity_id = ANY ($1) FOR UPDATE SKIP LOCKED))`,
    [entityIds],
  );
  return entityIds;
}

/** Queues a refold in the transaction that calls for it, so a crash loses none. */
export async function enqueue(
  tx: Sql,
  entityIds: readonly string[],
  lane: Lane = 'background',
): Promise<void> {
  if (entityIds.length === 0) return;
  await tx.query(
    'INSERT INTO paddle.queue (is_background, entity_id) SELECT $1, unnest($2::text[])',
    [lane === 'background', entityIds],
  );
}

/** Tries again later at an entity whose rows the site has locked. Its events stay pending. */
export async function postpone(tx: Sql, entityId: string): Promise<void> {
  await tx.query(
    `INSERT INTO paddle.queue (is_background, entity_id, event_id, queued_at, retry_at)
     SELECT true, $1, e.event_id, coalesce(e.received_at, now()), clock_timestamp() + interval '1s'
     FROM (SELECT) AS always
     LEFT JOIN paddle.events e ON e.entity_id = $1
       AND NOT EXISTS (SELECT FROM paddle.outcomes o WHERE o.event_id = e.event_id)`,
    [entityId],
  );
}

/** How much background work waits, without what is postponed. It stops counting at `upTo`. */
export async function backgroundBacklog(sql: Sql, upTo: number | null): Promise<number> {
  const [row] = await sql.query<{ count: number }>(
    `SELECT count(*) FROM (
       SELECT FROM paddle.queue WHERE is_background AND retry_at IS NULL LIMIT $1) waiting`,
    [upTo],
  );
  return row?.count ?? 0;
}

/** Whether the oldest live work has waited for longer than a batch takes. */
export async function isLiveLaneBehind(sql: Sql): Promise<boolean> {
  const [oldest] = await sql.query<{ is_late: boolean }>(`
    SELECT queued_at < now() - interval '100 milliseconds' AS is_late
    FROM paddle.queue WHERE NOT is_background ORDER BY position LIMIT 1`);
  return oldest?.is_late ?? false;
}
