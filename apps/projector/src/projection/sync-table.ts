import type { Sql } from '#infra/database/connection';

export interface TableShape {
  name: string;
  /** The primary key. Its first column is the id of the entity that a row is derived from. */
  key: [string, ...string[]];
  /** Every column with its type. `text::jsonb` is a value that is JSON text already. */
  columns: Record<string, string>;
  /** The columns to report of a row that is replaced or removed. */
  recall?: string[];
}

export interface Difference<Before> {
  entity_id: string;
  before: Before | null;
}

/**
 * Makes some entities' rows equal to the wanted ones by writing only the differences, in place.
 * Readers see no gap, and the site's foreign keys see no delete and wait for no lock.
 */
export async function syncTable<Before = never>(
  sql: Sql,
  table: TableShape,
  entityIds: readonly string[],
  wanted: readonly object[],
  isDryRun: boolean,
): Promise<Difference<Before>[]> {
  if (entityIds.length === 0) return [];
  return sql.query(
    `WITH differing AS (${differingRows(table)}) ${isDryRun ? '' : writes(table)}
     SELECT ${table.key[0]} AS entity_id, before FROM differing`,
    [JSON.stringify(wanted), entityIds],
  );
}

function differingRows({ name, key, columns, recall = [] }: TableShape): string {
  const names = Object.keys(columns);
  const others = names.filter((column) => !key.includes(column));
  const types = Object.entries(columns);
  return `
    SELECT ${list(key)}, ${list(others, (column) => `wanted.${column}`)},
           CASE WHEN wanted.${key[0]} IS NULL THEN stored.ctid END AS stray,
           CASE WHEN stored.ctid IS NOT NULL
             THEN json_build_object(${list(recall, (column) => `'${column}', stored.${column}`)})
           END AS before
    FROM (
      SELECT ${list(types, ([column, type]) => `${column}::${type} AS ${column}`)}
      FROM json_to_recordset($1)
        AS r(${list(types, ([column, type]) => `${column} ${type.split('::')[0]}`)})
    ) wanted
    FULL JOIN (
      SELECT ctid, ${list(names)} FROM paddle.${name}
      WHERE ${key[0]} = ANY (ARRAY(SELECT unnest($2::text[])))
    ) stored USING (${list(key)})
    WHERE (${list(names, (column) => `wanted.${column}`)})
      IS DISTINCT FROM (${list(names, (column) => `stored.${column}`)})`;
}

function writes({ name, key, columns }: TableShape): string {
  const names = Object.keys(columns);
  const others = names.filter((column) => !key.includes(column));
  return `,
    removed AS (
      DELETE FROM paddle.${name}
      WHERE ctid = ANY (ARRAY(SELECT stray FROM differing WHERE stray IS NOT NULL))
    ), written AS (
      INSERT INTO paddle.${name} (${list(names)})
      SELECT ${list(names)} FROM differing WHERE stray IS NULL
      ON CONFLICT (${list(key)})
      DO UPDATE SET ${list(others, (column) => `${column} = excluded.${column}`)}
    )`;
}

function list<T>(entries: readonly T[], spell: (entry: T) => string = String): string {
  return entries.map(spell).join(', ');
}
