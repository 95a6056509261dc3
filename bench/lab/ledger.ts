import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import type { Sql } from '#infra/database/connection';
import type { Database } from '#infra/database/database';
import { openDatabase } from '#infra/database/open-database';
import { CATALOG } from '#simulator/prices';
import type { Lab } from './lab.js';

const PATIENCE_MS = 600_000;

/** A fresh, migrated database with the simulated seller's prices mapped. */
export async function createLedger(lab: Lab): Promise<Database> {
  const database = await lab.createDatabase();
  await openDatabase(database, null);
  await database.query('INSERT INTO paddle.catalog SELECT * FROM json_each_text($1)', [CATALOG]);
  return database;
}

/** Waits until everything that was appended has been projected. */
export async function drained(sql: Sql): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  // From the far end of the index, where no dead rows lie.
  const newest = 'SELECT FROM paddle.queue ORDER BY is_background DESC, position DESC LIMIT 1';
  while ((await sql.query(newest)).length > 0) {
    assert(Date.now() < deadline, 'The queue did not empty.');
    await delay(10);
  }
}

export async function countRows(sql: Sql, from: string): Promise<number> {
  const [row] = await sql.query<{ count: number }>(`SELECT count(*)::int FROM ${from}`);
  return row!.count;
}

export async function expectRows(sql: Sql, from: string, expected: number): Promise<void> {
  const actual = await countRows(sql, from);
  assert(actual === expected, `Expected ${expected} rows in ${from}, and found ${actual}.`);
}
