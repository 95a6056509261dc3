import type { Connection } from '#infra/database/connection';
import { isOutage } from '#infra/database/faults';
import { LOCKS } from '#infra/database/locks';
import { UserError } from '#infra/errors';
import { appendChanges, lockFeed } from './change-feed.js';
import type { Engine } from './engine.js';
import { enqueue, type Lane } from './queue.js';
import { refold, type Refolded, sumOf } from './refold.js';
import { setAside, takeBack } from './set-aside.js';
import type { StoreOptions } from './store-entities.js';

const TIMEOUT_MS = 15_000;
/** How long to wait for a row that the site has locked. */
const LOCK_TIMEOUT = '50ms';

export interface Batch extends Refolded {
  /** The entities that could not be stored now. */
  setAside: string[];
  /** The other entities that it queued. */
  touched: string[];
}

export interface BatchOptions extends Pick<StoreOptions, 'fromLog'> {
  /** Where the entities that it touches wait. */
  lane?: Lane;
  /** Runs before the commit, and may throw to undo the batch. */
  beforeCommit?: (tx: Connection, batch: Batch) => Promise<void> | void;
}

type PickIds = (tx: Connection) => Promise<readonly string[]> | readonly string[];

/**
 * Refolds the entities that `pick` names, under their locks and in one transaction with it.
 * If the database refuses the batch, it is done again in parts, to find the entity at fault.
 */
export async function refoldBatch(
  engine: Engine,
  pick: PickIds,
  options: BatchOptions = {},
): Promise<Batch> {
  const attempt = (store: typeof together): Promise<Batch> =>
    engine.database.transaction(
      async (tx) => {
        const ids = [...new Set(await pick(tx))];
        if (ids.length === 0) return { ...sumOf([]), setAside: [], touched: [] };
        await lockEntities(tx, ids);
        const stored = await store(engine, tx, ids, options);
        const batch = { ...stored, touched: await touchedBy(engine, tx, stored) };
        await enqueue(tx, batch.touched, options.lane);
        await options.beforeCommit?.(tx, batch);
        return batch;
      },
      { timeoutMs: options.fromLog ? undefined : TIMEOUT_MS, isByKey: true },
    );

  try {
    return await attempt(together);
  } catch (error) {
    if (isOutage(error) || error instanceof UserError) throw error;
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

type Stored = Omit<Batch, 'touched'>;

async function together(
  engine: Engine,
  tx: Connection,
  ids: readonly string[],
  { fromLog }: BatchOptions,
): Promise<Stored> {
  const refolded = await refold(engine, tx, ids, { fromLog });
  await takeBack(tx, ids);
  await appendChanges(tx, refolded.transitions);
  return { ...refolded, setAside: [] };
}

async function inParts(
  engine: Engine,
  tx: Connection,
  ids: readonly string[],
  options: BatchOptions,
): Promise<Stored> {
  try {
    await tx.query('SET CONSTRAINTS ALL IMMEDIATE; SAVEPOINT part');
    const batch = await together(engine, tx, ids, options);
    await tx.query(`RELEASE part; SET LOCAL lock_timeout = '${LOCK_TIMEOUT}'`);
    return batch;
  } catch (error) {
    if (isOutage(error)) throw error;
    await tx.query('ROLLBACK TO part; RELEASE part');
    if (ids.length === 1) {
      await setAside(engine, tx, ids[0]!, error);
      return { ...sumOf([]), setAside: [...ids] };
    }
  }
  const first = await inParts(engine, tx, ids.slice(0, ids.length >> 1), options);
  const second = await inParts(engine, tx, ids.slice(ids.length >> 1), options);
  return { ...sumOf([first, second]), setAside: [...first.setAside, ...second.setAside] };
}

/** Under the feed's lock, so that of two batches which each missed the other's rows the later sees both. */
async function touchedBy(
  { projections }: Engine,
  tx: Connection,
  { changed }: Stored,
): Promise<string[]> {
  if (!changed.some(({ projection }) => projection && 'touches' in projection)) return [];
  await lockFeed(tx);
  const touched: string[] = [];
  for (const kind of projections) {
    const ids = changed
      .filter(({ projection }) => projection === kind)
      .map(({ entity_id }) => entity_id);
    if (ids.length > 0) touched.push(...((await kind.touches?.(tx, ids)) ?? []));
  }
  return touched;
}
