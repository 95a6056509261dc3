import { Any } from 'typeorm';
import type { Catalog } from '#domain/catalog/catalog';
import type { CatalogEdits } from '#domain/catalog/catalog-edits';
import type { Connection } from '#infra/database/connection';
import { inBatches } from '../../engine/entity-batches.js';
import { Mapping, Plan } from './catalog.entities.js';

export async function readCatalog(tx: Connection): Promise<Catalog> {
  const mappings = await tx.with(Mapping, (all) =>
    all.find({ order: { plan: 'ASC', paddle_id: 'ASC' } }),
  );
  const plans = await tx.with(Plan, (all) => all.find({ order: { plan: 'ASC' } }));
  return {
    mappings: new Map(mappings.map(({ paddle_id, plan }) => [paddle_id, plan])),
    plans: new Map(plans.map(({ plan, ...terms }) => [plan, terms])),
  };
}

/** The caller has passed the guard, and holds the catalog's lock. */
export async function writeCatalog(
  tx: Connection,
  { edits, plan_edits }: CatalogEdits,
): Promise<void> {
  await tx.query("SET LOCAL paddle.is_guarded_edit = 'on'");
  await tx.with(Mapping, async (all) => {
    await all.delete({ paddle_id: Any(edits.map(({ paddle_id }) => paddle_id)) });
    const added = edits.flatMap(({ paddle_id, to }) =>
      to === null ? [] : { paddle_id, plan: to },
    );
    for (const batch of inBatches(added)) await all.insert(batch);
  });
  await tx.with(Plan, async (all) => {
    await all.delete({ plan: Any(plan_edits.map(({ plan }) => plan)) });
    const added = plan_edits.flatMap(({ plan, to }) => (to === null ? [] : { plan, ...to }));
    for (const batch of inBatches(added)) await all.insert(batch);
  });
}
