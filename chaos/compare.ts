import { isDeepStrictEqual } from 'node:util';
import type { Sql } from '#infra/database/connection';
import { type Decisions, expectedRows, KEYS, type Relation } from './expected.js';
import type { Follower } from './follower.js';
import type { Seller } from './seller.js';

type Row = Record<string, unknown>;

/** A row that is wrong, missing or one too many. */
export interface Difference {
  relation: Relation;
  expected?: Row;
  actual?: Row;
}

/** Holds every table, view and the followed feed against the simulator's truth. */
export async function compareWithTruth(
  sql: Sql,
  seller: Seller,
  decisions: Decisions,
  follower: Follower,
): Promise<Difference[]> {
  const differences: Difference[][] = [];
  const truth = Object.entries(expectedRows(seller, decisions)) as [Relation, Row[]][];
  for (const [relation, expected] of truth) {
    const columns = expected[0] ? Object.keys(expected[0]).join() : '*';
    const actual =
      relation === 'changes'
        ? [...follower.known.values()].map((access): Row => ({ ...access }))
        : await sql.query<Row>(`SELECT ${columns} FROM paddle.${relation}`);
    differences.push(differing(relation, expected, actual));
  }
  return differences.flat();
}

/** The events that name an erased customer and are still whole. */
export async function unredacted(sql: Sql, { erased }: Decisions): Promise<string[]> {
  const rows = await sql.query<{ event_id: string }>(
    `SELECT event_id FROM paddle.events e
     WHERE substring(paddle.text_of(body) FROM '"(ctm_\\w+)"') = ANY ($1)
       AND NOT EXISTS (SELECT FROM paddle.redactions r WHERE r.event_id = e.event_id)`,
    [[...erased]],
  );
  return rows.map((row) => row.event_id);
}

function differing(relation: Relation, expected: Row[], actual: Row[]): Difference[] {
  const keyOf = (row: Row): string => JSON.stringify(KEYS[relation].map((column) => row[column]));
  const awaited = new Map(expected.map((row) => [keyOf(row), row]));
  const wrong = actual.flatMap((row): Difference[] => {
    const truth = awaited.get(keyOf(row));
    awaited.delete(keyOf(row));
    const isTrue = isDeepStrictEqual(withDates(row), truth);
    return isTrue ? [] : [{ relation, expected: truth, actual: row }];
  });
  return [...wrong, ...[...awaited.values()].map((row) => ({ relation, expected: row }))];
}

/** The database gives times as text, to the microsecond. The truth has milliseconds. */
function withDates(row: Row): Row {
  const isTime = (column: string): boolean => /_(at|start|end)$/.test(column);
  return Object.fromEntries(
    Object.entries(row).map(([column, value]) => [
      column,
      isTime(column) && typeof value === 'string' ? new Date(value) : value,
    ]),
  );
}
