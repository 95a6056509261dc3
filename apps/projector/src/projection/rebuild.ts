import pMap from 'p-map';
import { type AccessShift, shiftOf } from '#domain/access';
import type { Database } from '#infra/database/database';
import type { Stored } from '../admin/stored.js';
import { AccessWatch } from './access-watch.js';
import { project, type Projected } from './project.js';
import { refold } from './refold.js';
import { settle } from './settle.js';

export interface Rebuilt extends Stored {
  events: number;
  /** The subscriptions, adjustments and other entities of which anything differed. */
  differing: string[];
  shifts: AccessShift[];
}

/** While PostgreSQL reads one batch, this process folds another. */
const CONCURRENCY = 2;

/** Refolds batches of entities from their bodies, beside live traffic. */
export async function rebuild(
  database: Database,
  batches: AsyncIterable<string[]> | Iterable<string[]>,
  isDryRun: boolean,
  onEvents?: (events: number) => void,
): Promise<Rebuilt> {
  const options = { fromBodies: true, isDryRun };
  const run = (ids: string[]): Promise<Projected> =>
    isDryRun
      ? database.transaction(
          async (tx) => ({ ...(await refold(tx, ids, options)), setAside: [] }),
          {
            isReadOnly: true,
            isByKey: true,
          },
        )
      : project(database, () => ids, options);

  const rebuilt: Rebuilt = { events: 0, differing: [], set_aside: [], shifts: [] };
  const retried = new AccessWatch(database);
  const collect = async (ids: string[]): Promise<void> => {
    const { events, differing, setAside, transitions } = await run(ids);
    if (setAside.length > 0) await retried.watch(setAside);
    rebuilt.events += events;
    rebuilt.differing.push(...differing);
    rebuilt.set_aside.push(...setAside);
    rebuilt.shifts.push(...transitions.flatMap((transition) => shiftOf(transition) ?? []));
    onEvents?.(rebuilt.events);
  };
  await pMap(batches, collect, { concurrency: CONCURRENCY });
  if (rebuilt.set_aside.length === 0) return rebuilt;

  const left = new Set(await settle(database, rebuilt.set_aside));
  return {
    events: rebuilt.events,
    differing: rebuilt.differing.concat(rebuilt.set_aside.filter((id) => !left.has(id))),
    set_aside: [...left],
    shifts: rebuilt.shifts.concat(await retried.shifts()),
  };
}
