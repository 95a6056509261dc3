import { randomBytes } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Argument, type Command } from 'commander';
import { InvalidInput } from '#infra/errors';
import type { LocalPostgres } from '#infra/local-postgres/local-postgres';
import { createLog } from '#infra/log';
import { Loop } from '#infra/loop';
import { readText } from '#infra/read-text';
import type { Settings } from '#infra/settings';
import { readSettings, withDatabaseUrl } from '../context.js';
import { APP_NAMES, type AppName, serve } from '../serve.js';

const WATCH_MS = 1000;

export function addStart(program: Command): void {
  program
    .command('start')
    .description('migrate, then run both apps or one')
    .addArgument(new Argument('[app]').choices(APP_NAMES))
    .action(async (app?: AppName) => {
      const settings = readSettings();
      if (app && !settings.DATABASE_URL) {
        throw new InvalidInput(
          'DATABASE_URL is required to start one app alone: the other would not see a local ' +
            'database. Set it, or run "paddle-ledger start" for both.',
        );
      }
      await withDatabaseUrl(settings, (url, local) =>
        local ? serveLocally(settings, local) : serve(app ? [app] : APP_NAMES, settings, url),
      );
    });
}

/** Nothing else supervises the local database, and without it every webhook is refused. */
async function serveLocally(settings: Settings, local: LocalPostgres): Promise<void> {
  settings.ADMIN_TOKEN ??= localAdminToken(settings);
  const log = createLog('cli', settings.LOG_LEVEL);
  const revive = async (): Promise<void> => {
    if (await local.revive()) log.warn('The local database had stopped, and was started again');
  };
  const watch = new Loop('Restarting the local database', WATCH_MS, revive, log);
  watch.start();
  await serve(APP_NAMES, settings, local.url).finally(() => watch.stop());
}

function localAdminToken({ DATA_DIR, LOG_LEVEL }: Settings): string {
  const file = join(DATA_DIR, 'admin-token');
  if (!existsSync(file))
    writeFileSync(file, randomBytes(24).toString('base64url'), { mode: 0o600 });
  createLog('cli', LOG_LEVEL).info(
    { file },
    'Using the local database. ADMIN_TOKEN is in this file',
  );
  return readText(file).trim();
}
