import { changeOf } from '#domain/access/change';
import { type AccessSource, sourceIdOf, sourceKeyOf, type Transition } from '#domain/access/source';
import type { Finding } from '#domain/finding';
import type { Connection } from '#infra/database/connection';
import type { Engine } from '../../engine/engine.js';
import type { FoldedEntity } from '../../engine/fold-history.js';
import { setAsideAmong } from '../../engine/set-aside.js';
import { storeEntities } from '../../engine/store-entities.js';
import type { NoteCodes } from './explanation.js';

/** How what the site reads of an entity differs from what the log says, and why. */
export interface Lag {
  /** What the site reads in place of the sources that the log gives. */
  sourcesOf(logged: readonly AccessSource[]): AccessSource[];
  noteOn(lastEventId: string | null): Finding<NoteCodes>;
}

/**
 * The lags of those entities that have one, by id.
 *
 * The site reads an entity in two places: its own rows, and its account's rows in `account_plans`.
 * An edit by hand can make them disagree, and the dry run then gives a transition for each, in that
 * order. A question about an account is answered from the second, and any other from the first.
 */
export async function readLags(
  engine: Engine,
  tx: Connection,
  entities: readonly FoldedEntity[],
  isOfAccount: boolean,
): Promise<Map<string, Lag>> {
  const { transitions } = await storeEntities(engine, tx, entities, { isDryRun: true });
  const readings = new Map<string, Transition>();
  for (const transition of isOfAccount ? transitions : transitions.toReversed()) {
    readings.set(sourceKeyOf(transition.after ?? transition.before!), transition);
  }
  const stale = new Map([...readings].filter(([, transition]) => changeOf(transition)));
  const staleByEntity = new Map<string, Transition[]>();
  for (const transition of stale.values()) {
    const id = sourceIdOf(transition.after ?? transition.before!);
    staleByEntity.set(id, [...(staleByEntity.get(id) ?? []), transition]);
  }
  const setAside = await setAsideAmong(tx, [...staleByEntity.keys()]);
  const setAsideByEntity = new Map(setAside.map((one) => [one.entity_id, one]));

  const lags = new Map<string, Lag>();
  for (const { entity_id, events } of entities) {
    const own = staleByEntity.get(entity_id);
    if (!own) continue;
    const stuck = setAsideByEntity.get(entity_id);
    const code = events.some((event) => !event.stored) ? 'pending' : 'not_replayed';
    lags.set(entity_id, {
      sourcesOf: (logged) => [
        ...own.flatMap(({ before }) => before ?? []),
        ...logged.filter((source) => !stale.has(sourceKeyOf(source))),
      ],
      noteOn: (event_id) =>
        stuck
          ? { code: stuck.cause, params: { error: stuck.error } }
          : { code, params: { event_id } },
    });
  }
  return lags;
}
