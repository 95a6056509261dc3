import { Argument, type Command } from 'commander';
import { ENVIRONMENTS } from '#domain/log/envelope';
import { count } from '#infra/numbers';
import { hasLocalPostgres, openLocalPostgres } from '#local-postgres/local-postgres';
import { Relabel } from '#projector';
import { readDatabaseSettings, readSettings, run, withDatabase } from '../shared/context.js';
import { print } from '../shared/output.js';
import { reportRefold } from '../shared/report-refold.js';

export function addDatabase(program: Command): void {
  program
    .command('migrate')
    .description('bring the schema up to date')
    .action(async () => {
      const { length } = await withDatabase((_database, _settings, migrations) => migrations, {
        mayCreate: true,
      });
      print(length > 0 ? `Ran ${count(length, 'migration')}.` : 'The schema is up to date.');
    });

  program
    .command('database-url')
    .description('print the connection string in use, and leave a local database running')
    .action(async () => {
      const { DATABASE_URL, DATA_DIR } = readDatabaseSettings({ mayCreate: true });
      print(DATABASE_URL ?? (await openLocalPostgres(DATA_DIR)).url);
    });

  program
    .command('stop-database')
    .description('stop the local database')
    .action(async () => {
      const { DATA_DIR } = readSettings();
      if (!hasLocalPostgres(DATA_DIR)) return print(`There is no local database in ${DATA_DIR}.`);
      const local = await openLocalPostgres(DATA_DIR);
      await local.cluster.stop();
      await local.close();
      print(`The local database in ${DATA_DIR} is stopped.`);
    });

  program
    .command('relabel')
    .description('correct which Paddle environment the logged events came from')
    .addArgument(new Argument('<environment>').choices(ENVIRONMENTS))
    .action(async (environment: string) => {
      const result = await run((caller) => new Relabel({ environment }, caller), {
        isAnyEnvironment: true,
      });
      reportRefold({}, result, () => print(`The log is now labelled ${environment}.`));
    });
}
