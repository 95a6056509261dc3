import { changeOf } from '#domain/access';
import type { Connection } from '#infra/database/connection';
import type { Database } from '#infra/database/database';
import { isOutage } from '#infra/database/faults';
import { LOCKS } from '#infra/database/locks';
import { appendChanges } from '../changes/append-changes.js';
import { refold, type Refolded, type RefoldOptions } from './refold.js';
import { setAside } from './set-aside.js';

/** The most entities, and so the most advisory locks, in one transaction. */
export const BATCH_SIZE = 200;
const TIMEOUT_MS = 15_000;
/** How long to wait for a row that the site has locked. */
const LOCK_TIMEOUT = '50ms';

export interface Projected extends Refolded {
  /** The entities that could not be stored now. */
  setAside: string[];
}

type PickIds = (tx: Connection) => Promise<readonly string[]> | readonly string[];

/**
 * Refolds the entities that `pick` names, under their locks and in one transaction with it.
 * If the database refuses the batch, it is done again in parts, to find the entity at fault.
 */
export async function project(
  database: Database,
  pick: PickIds,
  options: RefoldOptions = {},
): Promise<Projected> {
  const attempt = (store: typeof together): Promise<Projected> =>
    database.transaction(
      async (tx) => {
        const ids = [...new Set(await pick(tx))];
        if (ids.length === 0) return nothingStored([]);
        await lockEntities(tx, ids);
        return store(tx, ids, options);
      },
      { timeoutMs: options.fromBodies ? undefined : TIMEOUT_MS, isByKey: true },
    );

  try {
    return await attempt(together);
  } catch (error) {
    if (isOutage(error)) throw error;
    return attempt(inParts);
  }
}

/** Locks exist before rows do, and are taken in one order. After them, no wait is long. */
async function lockEntities(tx: Connection, ids: readonly string[]): Promise<void> {
  await tx.query(
    `SELECT count(pg_advisory_xact_lock(${LOCKS.entity}, key)),
            CASE WHEN count(*) > 0 THEN set_config('lock_timeout', '${LOCK_TIMEOUT}', true) END
     FROM (SELECT DISTINCT hashtext(id) AS key FROM unnest($1::text[]) AS id ORDER BY key) keys
     WHERE (SELECT pg_advisory_xact_lock_shared(${LOCKS.catalog}, 0)::text) IS NOT NULL`,
    [ids],
  );
}

async function together(
  tx: Connection,
  ids: readonly string[],
  options: RefoldOptions,
): Promise<Projected> {
  const { events, differing, transitions } = await refold(tx, ids, options);
  await appendChanges(
    tx,
    transitions.flatMap((one) => changeOf(one) ?? []),
  );
  return { events, differing, transitions, setAside: [] };
}

async function inParts(
  tx: Connection,
  ids: readonly string[],
  options: RefoldOptions,
): Promise<Projected> {
  try {
    await tx.query('SET CONSTRAINTS ALL IMMEDIATE; SAVEPOINT part');
    const projected = await together(tx, ids, options);
    await tx.query(`RELEASE part; SET LOCAL lock_timeout = '${LOCK_TIMEOUT}'`);
    return projected;
  } catch (error) {
    if (isOutage(error)) throw error;
    await tx.query('ROLLBACK TO part; RELEASE part');
    if (ids.length === 1) {
      await setAside(tx, ids[0] ?? '', error);
      return nothingStored([...ids]);
    }
  }
  const first = await inParts(tx, ids.slice(0, ids.length >> 1), options);
  const second = await inParts(tx, ids.slice(ids.length >> 1), options);
  return {
    events: first.events + second.events,
    differing: [...first.differing, ...second.differing],
    transitions: [...first.transitions, ...second.transitions],
    setAside: [...first.setAside, ...second.setAside],
  };
}

function nothingStored(setAside: string[]): Projected {
  return { events: 0, differing: [], transitions: [], setAside };
}
