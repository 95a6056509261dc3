import type { Sql } from '#infra/database/connection';

/** Records entities as an erased customer's, and queues the new ones: their refold redacts them. */
export async function recordErasures(
  tx: Sql,
  customerByEntity: ReadonlyMap<string, string>,
): Promise<void> {
  await tx.query(
    `WITH recorded AS (
       INSERT INTO paddle.erasures (entity_id, customer_id)
       SELECT * FROM unnest($1::text[], $2::text[]) ORDER BY 1
       ON CONFLICT DO NOTHING RETURNING entity_id
     )
     INSERT INTO paddle.queue (is_background, entity_id) SELECT true, entity_id FROM recorded`,
    [[...customerByEntity.keys()], [...customerByEntity.values()]],
  );
}
