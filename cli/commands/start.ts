import { randomBytes } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Argument, type Command } from 'commander';
import { serve, serveAlone } from '#infra/app/serve';
import { InvalidInput, messageOf } from '#infra/errors';
import { loadSettings } from '#infra/load-settings';
import { createLog } from '#infra/log';
import { Loop } from '#infra/loop';
import type { Settings } from '#infra/settings';
import type { LocalPostgres } from '#local-postgres/local-postgres';
import { APPS, BOTH_APPS } from '../shared/apps.js';
import { readDatabaseSettings, withDatabaseUrl } from '../shared/context.js';

const WATCH_MS = 1000;

export function addStart(program: Command): void {
  program
    .command('start')
    .description('migrate, then run both apps or one')
    .addArgument(new Argument('[app]').choices(Object.keys(APPS)))
    .action(async (app?: keyof typeof APPS) => {
      if (app) return serveAlone(APPS[app]);
      const settings = readDatabaseSettings({ mayCreate: true });
      await withDatabaseUrl(settings, (url, local) =>
        local ? serveLocally(settings, local) : serve(BOTH_APPS, settings, url),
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
  await serve(BOTH_APPS, settings, local.url).finally(() => watch.stop());
}

function localAdminToken({ DATA_DIR, LOG_LEVEL }: Settings): string | undefined {
  const file = join(DATA_DIR, 'admin-token');
  if (!existsSync(file))
    writeFileSync(file, randomBytes(24).toString('base64url'), { mode: 0o600 });
  createLog('cli', LOG_LEVEL).info({ file }, 'ADMIN_TOKEN is in this file');
  // Someone may have edited the file, so it is held to the same rules as the setting.
  try {
    return loadSettings({ ADMIN_TOKEN_FILE: file }).ADMIN_TOKEN;
  } catch (error) {
    throw new InvalidInput(`${messageOf(error)} Delete ${file} to get a new token.`);
  }
}
