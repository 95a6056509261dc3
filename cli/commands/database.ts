import { count } from '#infra/numbers';
import { hasLocalPostgres, openLocalPostgres } from '#local-postgres/local-postgres';
import { Relabel } from '#projector';
import { readDatabaseSettings, readSettings, run, withDatabase } from '../shared/context.js';
import { print } from '../shared/output.js';
import { reportRefold } from '../shared/report-refold.js';

export async function migrate(): Promise<void> {
  const { length } = await withDatabase((_database, _settings, migrations) => migrations, {
    mayCreate: true,
  });
  print(length > 0 ? `Ran ${count(length, 'migration')}.` : 'The schema is up to date.');
}

export async function printDatabaseUrl(): Promise<void> {
  const { DATABASE_URL, DATA_DIR } = readDatabaseSettings({ mayCreate: true });
  print(DATABASE_URL ?? (await openLocalPostgres(DATA_DIR)).url);
}

export async function stopDatabase(): Promise<void> {
  const { DATA_DIR } = readSettings();
  if (!hasLocalPostgres(DATA_DIR)) return print(`There is no local database in ${DATA_DIR}.`);
  const local = await openLocalPostgres(DATA_DIR);
  await local.cluster.stop();
  await local.close();
  print(`The local database in ${DATA_DIR} is stopped.`);
}

export async function relabel(environment: string): Promise<void> {
  const result = await run((caller) => new Relabel({ environment }, caller), {
    isAnyEnvironment: true,
  });
  reportRefold({}, result, () => print(`The log is now labelled ${environment}.`));
}
