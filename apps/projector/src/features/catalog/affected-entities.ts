import type { CatalogEdits } from '#domain/catalog/catalog-edits';
import type { Sql } from '#infra/database/connection';

/**
 * Those that ever had an edited id, those whose events name one and are not stored yet, and those
 * that wait for a mapping added with SQL, so that every edit leaves the projection current.
 */
const AFFECTED = `
  SELECT entity_id, string_agg(stamp, ' ' ORDER BY stamp) AS stamp FROM (
    SELECT subscription_id COLLATE "C" AS entity_id, xmin::text COLLATE "C" AS stamp FROM paddle.subscriptions
    WHERE EXISTS (SELECT FROM unnest(catalog_ids) AS id WHERE id = ANY ($1))
       OR subscription_id IN (
         SELECT subscription_id FROM paddle.unmapped_items
         WHERE price_id IN (SELECT paddle_id FROM paddle.catalog)
            OR product_id IN (SELECT paddle_id FROM paddle.catalog))
    UNION ALL
    SELECT entity_id, event_id FROM paddle.events
    WHERE (event_id = ANY (ARRAY(SELECT event_id FROM paddle.queue))
           OR entity_id = ANY (ARRAY(SELECT entity_id FROM paddle.set_aside)))
      AND EXISTS (SELECT FROM unnest($1::text[]) AS id WHERE position(convert_to(id, 'UTF8') IN body) > 0)
  ) found GROUP BY entity_id`;

/** The entities that a catalog change replays, each with a stamp that changes whenever it does. */
export async function affectedBy(sql: Sql, { edits }: CatalogEdits): Promise<Map<string, string>> {
  const rows = await sql.query<{ entity_id: string; stamp: string }>(AFFECTED, [
    edits.map((edit) => edit.paddle_id),
  ]);
  return new Map(rows.map((row) => [row.entity_id, row.stamp]));
}
