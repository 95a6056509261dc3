import type { Sql } from '#infra/database/connection';
import { type Columns, recordset } from '#infra/database/recordset';

export interface TableShape {
  name: string;
  /** The primary key. Its first column is the id of the entity that a row is derived from. */
  key: [string, ...string[]];
  columns: Columns;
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
  const { select, values } = recordset(table.columns, wanted);
  return sql.query(
    `WITH differing AS (${differingRows(table, select)}) ${isDryRun ? '' : writes(table)}
     SELECT ${table.key[0]} AS entity_id, before FROM differing`,
    [...values, entityIds],
  );
}

function differingRows({ name, key, columns, recall = [] }: TableShape, wanted: string): string {
  const names = Object.keys(columns);
  const others = names.filter((column) => !key.includes(column));
  return `
    SELECT ${list(key)}, ${list(others, (column) => `wanted.${column}`)},
           CASE WHEN wanted.${key[0]} IS NULL THEN stored.ctid END AS stray,
           CASE WHEN stored.ctid IS NOT NULL
             THEN json_build_object(${list(recall, (column) => `'${column}', stored.${column}`)})
           END AS before
    FROM (${wanted}) wanted
    FULL JOIN (
      SELECT ctid, ${list(names)} FROM paddle.${name}
      WHERE ${key[0]} = ANY (ARRAY(SELECT unnest($${names.length + 1}::text[])))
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

function list(names: readonly string[], spell: (name: string) => string = String): string {
  return names.map(spell).join(', ');
}
