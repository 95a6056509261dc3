import type { Catalog } from '#domain/catalog/catalog';
import { type CatalogEdits, plansAffected } from '#domain/catalog/catalog-edits';
import type { Sql } from '#infra/database/connection';

const isInCatalog = (id: string): string => `${id} IN (SELECT paddle_id FROM paddle.catalog)`;

/**
 * The entities to replay for the price and product ids in `$1`: those that ever had one of them,
 * and those with an event that names one and is not projected yet. It also finds those that wait
 * for a mapping that was added with SQL, so that every edit leaves the projection up to date.
 */
const AFFECTED = `
  SELECT entity_id, string_agg(stamp, ' ' ORDER BY stamp) AS stamp FROM (
    SELECT subscription_id COLLATE "C" AS entity_id, xmin::text COLLATE "C" AS stamp FROM paddle.subscriptions
    WHERE EXISTS (SELECT FROM unnest(catalog_ids) AS id WHERE id = ANY ($1))
       OR subscription_id IN (
         SELECT subscription_id FROM paddle.unmapped_items
         WHERE ${isInCatalog('price_id')} OR ${isInCatalog('product_id')})
    UNION ALL
    SELECT transaction_id, xmin::text FROM paddle.purchases
    WHERE price_id = ANY ($1) OR product_id = ANY ($1) OR plan IS NULL AND ${isInCatalog('price_id')}
    UNION ALL
    SELECT entity_id, event_id FROM paddle.events
    WHERE event_id = ANY (ARRAY(
            SELECT event_id FROM paddle.queue UNION ALL SELECT event_id FROM paddle.outdated_events
            UNION ALL SELECT event_id FROM paddle.events JOIN paddle.set_aside USING (entity_id)))
      AND EXISTS (SELECT FROM unnest($1::text[]) AS id WHERE position(convert_to(id, 'UTF8') IN body) > 0)
  ) found GROUP BY entity_id`;

/** The ids whose buyers may get something else: the edited ones, and those of the affected plans. */
export function affectedIds(edits: CatalogEdits, before: Catalog): string[] {
  const plans: (string | null)[] = plansAffected(edits, before);
  const ofPlans = [...before.mappings].filter(([, plan]) => plans.includes(plan)).map(([id]) => id);
  return [...edits.edits.map((edit) => edit.paddle_id), ...ofPlans];
}

/** The entities that a catalog change replays, each with a stamp that changes whenever it does. */
export async function affectedBy(
  sql: Sql,
  paddleIds: readonly string[],
): Promise<Map<string, string>> {
  const rows = await sql.query<{ entity_id: string; stamp: string }>(AFFECTED, [paddleIds]);
  return new Map(rows.map((row) => [row.entity_id, row.stamp]));
}
