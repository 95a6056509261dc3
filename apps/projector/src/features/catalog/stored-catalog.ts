import { Any, type FindOptionsWhere, IsNull, Not } from 'typeorm';
import type { Catalog } from '#domain/catalog/catalog';
import type { CatalogEdits } from '#domain/catalog/catalog-edits';
import { includedIn, tidied } from '#domain/catalog/plans';
import type { Connection } from '#infra/database/connection';
import { lockShared } from '#infra/database/locks';
import { inBatches } from '../../engine/entity-batches.js';
import { Ignored, Mapping, Plan } from './catalog.entities.js';
export async function readCatalog(tx: Connection): Promise<Catalog> {
  const mappings = await tx.with(Mapping, (all) =>
    all.find({ order: { plan: 'ASC', paddle_id: 'ASC' } }),
  );
  const ignored = await tx.with(Ignored, (all) => all.find({ order: { paddle_id: 'ASC' } }));
  const plans = await tx.with(Plan, (all) => all.find({ order: { plan: 'ASC' } }));
  return tidied({
    mappings: new Map(
      [...mappings, ...ignored].map((entry) => [
        entry.paddle_id,
        entry instanceof Mapping ? entry.plan : null,
      ]),
    ),
    plans: new Map(plans.map(({ plan, included, ...terms }) => [plan, terms])),
  });
}

/** The catalog, which no change replaces before this transaction ends. */
export async function holdCatalog(tx: Connection): Promise<Catalog> {
  await lockShared(tx, 'catalog');
  return readCatalog(tx);
}

/** The caller has passed the guard, and holds the catalog's lock. */
export async function writeCatalog(
  tx: Connection,
  catalog: Catalog,
  { edits }: CatalogEdits,
): Promise<void> {
  const edited = { paddle_id: Any(edits.map(({ paddle_id }) => paddle_id)) };
  const mapped = edits.flatMap(({ paddle_id, to }) => (to === null ? [] : { paddle_id, plan: to }));
  const ignored = edits.filter((edit) => edit.is_ignored).map(({ paddle_id }) => ({ paddle_id }));
  const plans = [...catalog.plans].map(([plan, terms]) => ({
    plan,
    ...terms,
    included: includedIn(plan, catalog),
  }));

  await tx.query("SET LOCAL paddle.is_guarded_edit = 'on'");
  await replace(tx, Mapping, edited, mapped);
  await replace(tx, Ignored, edited, ignored);
  await replace(tx, Plan, { plan: Not(IsNull()) }, plans);
  // A trigger gives each grant that is touched what its plan now includes.
  await tx.query(
    `UPDATE paddle.grants g SET plan = plan WHERE ends_at > now()
       AND ARRAY(SELECT plan FROM paddle.granted_plans WHERE grant_id = g.grant_id AND plan <> g.plan
                 ORDER BY plan COLLATE "C")
           <> coalesce((SELECT included FROM paddle.plans WHERE plan = g.plan), '{}')`,
  );
}

function replace<Row extends object>(
  tx: Connection,
  entity: new () => Row,
  old: FindOptionsWhere<Row>,
  rows: Row[],
): Promise<void> {
  return tx.with(entity, async (all) => {
    await all.delete(old);
    for (const batch of inBatches(rows)) await all.insert(batch);
  });
}
