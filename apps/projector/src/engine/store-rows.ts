import type { Sql } from '#infra/database/connection';
import { recordset } from '#infra/database/recordset';
import type { DerivedTable } from './derived-table.js';

type Row = Record<string, unknown>;

/**
 * Makes some entities' rows equal to the wanted ones by writing only the differences, in place.
 * Readers see no gap, and the site's foreign keys see no delete and wait for no lock.
 * Gives the rows that were stored before, of each entity that differed.
 */
export async function storeRows(
  sql: Sql,
  table: DerivedTable,
  wanted: ReadonlyMap<string, readonly object[]>,
  isDryRun: boolean,
): Promise<Map<string, readonly object[]>> {
  const stored = new Map<string, readonly Row[]>();
  if (wanted.size === 0) return stored;
  const { select, values } = recordset(table.columns, [...wanted.values()].flat() as Row[]);
  const differences = await sql.query<Row & { before: Row | null }>(
    `WITH differing AS (${differingRows(table, select, `$${values.length + 1}`)})
     ${isDryRun ? '' : writes(table)}
     SELECT ${list(table.key)}, before FROM differing`,
    [...values, [...wanted.keys()]],
  );

  for (const difference of differences) {
    const entityId = difference[table.key[0]] as string;
    const rows = stored.get(entityId) ?? (wanted.get(entityId) as Row[]);
    const others = rows.filter((row) => table.key.some((name) => row[name] !== difference[name]));
    stored.set(entityId, difference.before ? [...others, difference.before] : others);
  }
  return stored;
}

function differingRows(table: DerivedTable, wanted: string, entityIds: string): string {
  const { name, key, columns, recall = key } = table;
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
      SELECT ctid, ${list(names)} FROM paddle.${name} WHERE ${key[0]} = ANY (${entityIds})
    ) stored USING (${list(key)})
    WHERE (${list(names, (column) => `wanted.${column}`)})
      IS DISTINCT FROM (${list(names, (column) => `stored.${column}`)})`;
}

function writes({ name, key, columns }: DerivedTable): string {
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
