import { randomBytes } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Argument, type Command } from 'commander';
import { InvalidInput } from '#infra/errors';
import { createLog } from '#infra/log';
import { readText } from '#infra/read-text';
import type { Settings } from '#infra/settings';
import { readSettings, withDatabaseUrl } from '../context.js';
import { APP_NAMES, type AppName, serve } from '../serve.js';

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
      await withDatabaseUrl(settings, (url) => {
        if (!settings.DATABASE_URL) settings.ADMIN_TOKEN ??= localAdminToken(settings);
        return serve(app ? [app] : APP_NAMES, settings, url);
      });
    });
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
