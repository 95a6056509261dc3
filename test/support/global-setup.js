import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import process from 'node:process';
// Jest does not transform this file's imports, so these come from the build.
import { Database } from '#infra/database/database';
import { openDatabase } from '#infra/database/open-database';
import { openLocalPostgres } from '#local-postgres/local-postgres';

/** Starts one PostgreSQL for the run, and migrates the template that tests clone. */
export default async function setUp() {
  const directory = mkdtempSync(join(tmpdir(), 'paddle-ledger-test-'));
  const postgres = await openLocalPostgres(directory);
  globalThis.tearDownPostgres = async () => {
    await postgres.cluster.stop('immediate');
    await postgres.close();
    rmSync(directory, { recursive: true, force: true });
  };

  await migrateTemplate(postgres.url).catch(async (error) => {
    await globalThis.tearDownPostgres();
    throw error;
  });

  process.env.TEST_POSTGRES_URL = postgres.url;
  // Nothing may depend on the zone, so the tests run in an odd one.
  process.env.TZ = 'Asia/Kathmandu';
}

async function migrateTemplate(url) {
  const server = new Database(url);
  await server.dataSource.initialize();
  await server.dataSource.query('CREATE DATABASE migrated');
  await server.close();

  const template = new Database(url.replace(/\/postgres$/, '/migrated'));
  await openDatabase(template, null);
  await template.close();
}
