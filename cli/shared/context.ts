import { SingleBar } from 'cli-progress';
import { Database } from '#infra/database/database';
import { openDatabase } from '#infra/database/open-database';
import { ambientVariables, loadSettings } from '#infra/load-settings';
import { createLog } from '#infra/log';
import type { Settings } from '#infra/settings';
import { type LocalPostgres, openLocalPostgres } from '#local-postgres/local-postgres';
import { type Caller, ENTITIES, openOperations, type Operation, type Operations } from '#projector';

export function readSettings(): Settings {
  return loadSettings(ambientVariables());
}

/** Runs `work` with `DATABASE_URL`, or else with the local database. */
export async function withDatabaseUrl<T>(
  settings: Settings,
  work: (url: string, local?: LocalPostgres) => Promise<T>,
): Promise<T> {
  if (settings.DATABASE_URL) return work(settings.DATABASE_URL);
  const local = await openLocalPostgres(settings.DATA_DIR);
  try {
    return await work(local.url, local);
  } finally {
    await local.close();
  }
}

/** Runs `work` on a migrated database. Only `relabel` accepts a log of the other environment. */
export function withDatabase<T>(
  work: (database: Database, settings: Settings, migrations: string[]) => Promise<T> | T,
  { isAnyEnvironment = false } = {},
): Promise<T> {
  const settings = readSettings();
  return withDatabaseUrl(settings, async (url) => {
    const database = new Database(url, { entities: ENTITIES });
    try {
      const environment = isAnyEnvironment ? null : settings.PADDLE_ENVIRONMENT;
      return await work(database, settings, await openDatabase(database, environment));
    } finally {
      await database.close();
    }
  });
}

export function withOperations<T>(
  work: (operations: Operations) => Promise<T>,
  options?: { isAnyEnvironment: boolean },
): Promise<T> {
  return withDatabase(async (database, settings) => {
    const log = createLog('cli', settings.LOG_LEVEL);
    return work(await openOperations({ settings, database, log }));
  }, options);
}

/** Runs one operation. Its input is checked before any database is touched. */
export async function run<Result>(
  make: (caller: Caller) => Operation<Result>,
  options?: { isAnyEnvironment: boolean },
): Promise<Result> {
  const bar = new SingleBar({
    format: '{step} {bar} {percentage}% ({value} of {total})',
    clearOnComplete: true,
  });
  const onProgress: Caller['onProgress'] = (step, done, total) => {
    if (!bar.isActive) bar.start(total, done, { step });
    bar.setTotal(total);
    bar.update(done, { step });
  };
  const operation = make({
    actor: 'cli',
    onProgress: process.stderr.isTTY ? onProgress : undefined,
  });

  return withOperations(
    (operations) => operations.run(operation).finally(() => bar.stop()),
    options,
  );
}
