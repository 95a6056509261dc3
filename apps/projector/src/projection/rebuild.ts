import pMap from 'p-map';
import { type AccessShift, shiftOf } from '#domain/access';
import type { Database } from '#infra/database/database';
import { project, type Projected } from './project.js';
import { settle } from './queue.js';
import { refold } from './refold.js';

export interface Rebuilt {
  events: number;
  /** The subscriptions, adjustments and other entities of which anything differed. */
  differing: string[];
  /** Those whose result the database refused, or that the site had locked. */
  set_aside: string[];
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
  const collect = async (ids: string[]): Promise<void> => {
    const { events, differing, setAside, transitions } = await run(ids);
    rebuilt.events += events;
    rebuilt.differing.push(...differing);
    rebuilt.set_aside.push(...setAside);
    rebuilt.shifts.push(...transitions.flatMap((transition) => shiftOf(transition) ?? []));
    onEvents?.(rebuilt.events);
  };
  await pMap(batches, collect, { concurrency: CONCURRENCY });
  if (rebuilt.set_aside.length > 0) await settle(database);
  return rebuilt;
}
