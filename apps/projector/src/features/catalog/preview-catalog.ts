import { type AccessDiff, diffOf, diffsOf } from '#domain/access/access-diff';
import { type Stake, takenFrom } from '#domain/access/guard';
import { sourceIdOf } from '#domain/access/source';
import type { Catalog } from '#domain/catalog/catalog';
import type { Connection } from '#infra/database/connection';
import type { Engine } from '../../engine/engine.js';
import { type FoldedEntity, foldHistory } from '../../engine/fold-history.js';
import { readHistories } from '../../engine/read-histories.js';
import { readSellerRecords } from '../../engine/read-seller-records.js';
import { inPartsByBytes } from '../../engine/refold.js';
import { storeEntities } from '../../engine/store-entities.js';
import type { CatalogDiff } from './catalog-report.js';

/** What the site would see these entities gain and lose under another catalog. It writes nothing. */
export async function previewCatalog(
  engine: Engine,
  tx: Connection,
  entityIds: readonly string[],
  from: Catalog,
  to: Catalog,
): Promise<CatalogDiff[]> {
  const histories = await readHistories(engine, tx, entityIds);
  const records = await readSellerRecords(tx, histories);
  const diffs: CatalogDiff[] = [];
  for (const part of inPartsByBytes(histories)) {
    const before = part.map((history) =>
      foldHistory(engine, history, { ...records, catalog: from }),
    );
    const after = part.map((history) => foldHistory(engine, history, { ...records, catalog: to }));
    const { transitions } = await storeEntities(engine, tx, after, { isDryRun: true });
    diffs.push(...withTaken(diffsOf(transitions), stakesOf(before), stakesOf(after)));
  }
  return diffs;
}

/** The guard compares two folds, so that what a pending event takes is not laid to the change. */
function withTaken(
  seen: AccessDiff[],
  before: Map<string, Stake>,
  after: Map<string, Stake>,
): CatalogDiff[] {
  const seenIds = new Set(seen.map(sourceIdOf));
  const unseen = [...before]
    .filter(([id]) => !seenIds.has(id))
    .map(([, { source }]) => diffOf({ before: source, after: source })!);
  return [...seen, ...unseen].flatMap((diff, index) => {
    const id = sourceIdOf(diff);
    const stake = before.get(id);
    const taken = stake ? takenFrom(stake, after.get(id)) : [];
    if (index >= seen.length && taken.length === 0) return [];
    const is_paused = stake?.source.is_entitled === false;
    return { taken, taken_plans: taken.map(({ plan }) => plan), is_paused, ...diff };
  });
}

function stakesOf(entities: readonly FoldedEntity[]): Map<string, Stake> {
  const stakes = entities.flatMap(
    ({ projection, folded }) => (folded && projection?.stakes?.(folded)) ?? [],
  );
  return new Map(stakes.map((stake) => [sourceIdOf(stake.source), stake]));
}
