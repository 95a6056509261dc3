import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import getPort from 'get-port';
import { runMain } from '#infra/app/run-main';
import { serve } from '#infra/app/serve';
import { loadSettings } from '#infra/load-settings';
import type { Settings } from '#infra/settings';
import { withDatabaseUrl } from '../shared/context.js';
import { print } from '../shared/output.js';
import { APPS } from '../start/start.js';
import { Story } from './story.js';

export function demo(): Promise<void> {
  return runMain(runDemo);
}

async function runDemo(): Promise<void> {
  // Ctrl-C must not end the process while PostgreSQL starts, or the server would be left behind.
  let isInterrupted = false;
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => (isInterrupted = true));

  const folder = mkdtempSync(join(tmpdir(), 'paddle-ledger-demo-'));
  const story = new Story();
  try {
    const settings = await demoSettings(folder);
    print('Starting both apps on a throw-away database. No Paddle account is needed.');
    await withDatabaseUrl(settings, async (url) => {
      if (isInterrupted) return;
      await serve([APPS.webhook, APPS.projector], settings, url, ([webhook, projector]) =>
        story.tell(webhook!, projector!),
      );
    });
  } finally {
    await story.end();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Reads neither the environment nor `.env`, so that it cannot touch a real database or account. */
async function demoSettings(folder: string): Promise<Settings> {
  const secret = (): string => randomBytes(12).toString('hex');
  return loadSettings({
    DATA_DIR: folder,
    HOST: '127.0.0.1',
    PORT: '0',
    ADMIN_PORT: String(await getPort({ host: '127.0.0.1', port: 8081 })),
    PADDLE_WEBHOOK_SECRET: secret(),
    PADDLE_API_REQUESTS_PER_MINUTE: '6000',
    ADMIN_TOKEN: secret(),
    LOG_LEVEL: 'error',
  });
}
