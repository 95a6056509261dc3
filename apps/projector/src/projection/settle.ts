import { setTimeout as delay } from 'node:timers/promises';
import type { Sql } from '#infra/database/connection';
import { type Database, SCAN_TIMEOUT_MS } from '#infra/database/database';
import type { OnProgress } from '../admin/caller.js';
import { idsOf } from './entity-batches.js';
import { projectNext } from './queue.js';

/** Time for two more tries at a row that the site has locked. The site may hold it for hours. */
const PATIENCE_MS = 2500;
const POLL_MS = 20;

const POSTPONED = `
  SELECT entity_id FROM paddle.queue
  WHERE is_background AND retry_at IS NOT NULL AND entity_id = ANY ($1)`;

/** Setting an entity aside drops its cached facts, and only a stored refold brings them back. */
const SET_ASIDE = `
  SELECT entity_id FROM paddle.events JOIN paddle.outcomes USING (event_id)
  WHERE entity_id = ANY ($1) AND facts IS NULL
  UNION ${POSTPONED} ORDER BY 1`;

/**
 * Works through the background lane, beside any running projector. Of postponed work it waits only
 * for that of these entities, and briefly. Returns those of them that are still set aside.
 */
export async function settle(
  database: Database,
  entityIds: readonly string[],
  onProgress?: OnProgress,
): Promise<string[]> {
  const total = await backlog(database, null);
  let done = 0;
  const step = async (): Promise<void> => {
    const count = await projectNext(database, 'background');
    if (count === 0) await delay(POLL_MS);
    onProgress?.('Replaying', Math.min((done += count), total), total);
  };
  while (await backlog(database, 1)) await step();

  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline && (await idsOf(database, POSTPONED, [entityIds])).length > 0) {
    await step();
  }
  return database.transaction((tx) => idsOf(tx, SET_ASIDE, [entityIds]), {
    timeoutMs: SCAN_TIMEOUT_MS,
  });
}

async function backlog(sql: Sql, upTo: number | null): Promise<number> {
  const [row] = await sql.query<{ count: number }>(
    `SELECT count(*) FROM (
       SELECT FROM paddle.queue WHERE is_background AND retry_at IS NULL LIMIT $1) waiting`,
    [upTo],
  );
  return row?.count ?? 0;
}
