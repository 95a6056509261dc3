import type { Sql } from '#infra/database/connection';
import type { Engine } from './engine.js';

/** The most entities, and so the most advisory locks, in one transaction. */
export const BATCH_SIZE = 200;
/** Keeps a batch short where histories are long, since live events wait for its locks. */
const EVENTS_PER_BATCH = 2000;

export function inBatches<T>(entries: readonly T[], size = BATCH_SIZE): T[][] {
  return Array.from({ length: Math.ceil(entries.length / size) }, (_, index) =>
    entries.slice(index * size, (index + 1) * size),
  );
}

/** Every entity in the log, and then any that has derived rows but no event. */
export async function* everyEntity({ database: sql, tables }: Engine): AsyncGenerator<string[]> {
  for (let after: string | undefined = ''; after !== undefined;) {
    const ids = await idsOf(
      sql,
      `SELECT DISTINCT entity_id FROM (
         SELECT entity_id FROM paddle.events WHERE entity_id > $1 ORDER BY entity_id LIMIT $2
       ) next ORDER BY entity_id LIMIT $3`,
      [after, EVENTS_PER_BATCH, BATCH_SIZE],
    );
    if (ids.length > 0) yield ids;
    after = ids.at(-1);
  }

  const derived = tables.map(
    ({ name, key }) => `SELECT ${key[0]} COLLATE "C" AS entity_id FROM paddle.${name}`,
  );
  yield* inBatches(
    await idsOf(
      sql,
      `SELECT entity_id FROM (${derived.join(' UNION ')}) derived
       WHERE NOT EXISTS (SELECT FROM paddle.events e WHERE e.entity_id = derived.entity_id)`,
    ),
  );
}

/** The `entity_id` of each row that a query gives. */
export async function idsOf(sql: Sql, query: string, values?: unknown[]): Promise<string[]> {
  const rows = await sql.query<{ entity_id: string }>(query, values);
  return rows.map((row) => row.entity_id);
}
