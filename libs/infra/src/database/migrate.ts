import { type DataSource, type EntityManager, MigrationExecutor } from 'typeorm';
import { MIGRATIONS } from '#migrations';
import { UserError } from '../errors.js';
import type { Sql } from './connection.js';
import { lock } from './locks.js';
import { hasStrayRights, revokeStrayRights } from './stray-rights.js';

const KNOWN = MIGRATIONS.map((migration) => migration.name);

/**
 * Brings the schema up to date in one transaction, and returns the migrations that it ran.
 * It also takes back stray rights, which a restore may have brought with no migration to run.
 * A database that needs neither is only read, so a role that may only append can start too.
 */
export async function migrate(dataSource: DataSource): Promise<string[]> {
  const isMigrated = await isUpToDate(dataSource);
  if (isMigrated && !(await hasStrayRights(dataSource))) return [];

  return dataSource.transaction('READ COMMITTED', async (tx) => {
    await tx.query('SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0');
    await lock(tx, 'migration');
    const names = isMigrated ? [] : await runMigrations(tx);
    await revokeStrayRights(tx);
    return names;
  });
}

async function runMigrations(tx: EntityManager): Promise<string[]> {
  // Running projectors finish their batches and wait, so no table lock of ours deadlocks with them.
  await lock(tx, 'catalog');
  await prepareSchema(tx);
  const executor = new MigrationExecutor(tx.dataSource, tx.queryRunner);
  return (await executor.executePendingMigrations()).map((migration) => migration.name);
}

async function isUpToDate(sql: Sql): Promise<boolean> {
  const exists = await sql.query("SELECT WHERE to_regclass('paddle.migrations') IS NOT NULL");
  if (exists.length === 0) return false;

  const applied = await sql.query<{ name: string }>('SELECT name FROM paddle.migrations');
  const unknown = applied.find(({ name }) => !KNOWN.includes(name));
  if (unknown) {
    throw new UserError(
      `The database is newer than this paddle-ledger: it has migration ${unknown.name}. ` +
        'Upgrade paddle-ledger.',
    );
  }
  return applied.length === KNOWN.length;
}

async function prepareSchema(tx: Sql): Promise<void> {
  const [server] = await tx.query<{ version: number; encoding: string; has_schema: boolean }>(`
    SELECT current_setting('server_version_num')::int / 10000 AS version,
           current_setting('server_encoding') AS encoding,
           EXISTS (SELECT FROM pg_namespace WHERE nspname = 'paddle') AS has_schema`);
  if (!server || server.version < 15 || !['UTF8', 'SQL_ASCII'].includes(server.encoding)) {
    throw new UserError(
      `DATABASE_URL names a ${server?.encoding} database on PostgreSQL ${server?.version}. ` +
        'It must be a UTF8 one on PostgreSQL 15 or newer.',
    );
  }
  // IF NOT EXISTS would still need the right to create schemas, which the schema's owner may lack.
  if (!server.has_schema) await tx.query('CREATE SCHEMA paddle');
}
