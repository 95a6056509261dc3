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

/** After an edit by hand an entity has two readings: that of its own rows, and then its account's. */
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
  const setAside = await setAsideAmong(
    tx,
    entities.map(({ entity_id }) => entity_id),
  );

  const lags = new Map<string, Lag>();
  for (const { entity_id, events } of entities) {
    const own = [...stale.values()].filter(
      ({ before, after }) => sourceIdOf(after ?? before!) === entity_id,
    );
    if (own.length === 0) continue;
    const stuck = setAside.find((one) => one.entity_id === entity_id);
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
