import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { defer } from './clean-up.js';

const SERVER_URL = process.env.TEST_POSTGRES_URL;

/** Runs one statement on a connection of its own, and closes that. */
export async function queryOnce(url, text, values?) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

/** Runs a statement outside any test's database, such as ALTER DATABASE. */
export const onServer = (text, values?) => queryOnce(SERVER_URL, text, values);

/** A database of this test's own: migrated, or else as a newcomer's would be. */
export async function createDatabase({ isEmpty = false } = {}) {
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await onServer(`CREATE DATABASE ${name} TEMPLATE ${isEmpty ? 'template0' : 'migrated'}`);
  defer(() => onServer(`DROP DATABASE ${name} WITH (FORCE)`));
  return withUrl(SERVER_URL, { pathname: `/${name}` });
}

export const databaseNameOf = (url) => new URL(url).pathname.slice(1);

/** Runs ALTER DATABASE, and ends the connections that were opened before it. */
export async function alterDatabase(url, change) {
  const name = databaseNameOf(url);
  await onServer(`ALTER DATABASE ${name} ${change}`);
  await onServer(
    'SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = $1',
    [name],
  );
}

export function withUrl(url, parts) {
  return Object.assign(new URL(url), parts).href;
}

/** A connection of its own, for holding a transaction open or acting as another role. */
export async function connect(url) {
  const client = new pg.Client(url).on('error', () => undefined);
  await client.connect();
  defer(() => client.end());
  return async (text, values?) => (await client.query(text, values)).rows;
}
