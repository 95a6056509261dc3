import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmod, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

export interface ThrowAwayLedger {
  url: string;
  adminToken: string;
  siteToken: string;
  stop: () => Promise<void>;
}

/** Runs `paddle-ledger start` on free ports of loopback, with a database that `stop` deletes. */
export async function startLedger(): Promise<ThrowAwayLedger> {
  const folder = await mkdtemp(join(tmpdir(), 'ledger-'));
  // Under root the database runs as another user, who must reach its folder.
  await chmod(folder, 0o711);
  const [adminToken, siteToken] = [randomUUID(), randomUUID()];
  const child = spawn('paddle-ledger', ['start'], {
    // Neither your DATABASE_URL nor your .env file may reach it.
    cwd: folder,
    env: {
      PATH: process.env.PATH,
      DATA_DIR: join(folder, 'data'),
      HOST: '127.0.0.1',
      PORT: '0',
      ADMIN_PORT: '0',
      ADMIN_TOKEN: adminToken,
      SITE_TOKEN: siteToken,
    },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const ended = once(child, 'close').catch((error: unknown) => console.error(String(error)));
  const stop = async (): Promise<void> => {
    child.kill();
    await ended;
    await rm(folder, { recursive: true, force: true });
  };

  const log: string[] = [];
  for await (const line of createInterface(child.stdout)) {
    log.push(line);
    const { app, msg, url } = JSON.parse(line) as Partial<Record<string, string>>;
    if (app !== 'projector' || msg !== 'Listening' || !url) continue;
    // Its log must be drained from here on, or a full pipe would stall it.
    setImmediate(() => child.stdout.resume());
    return { url, adminToken, siteToken, stop };
  }
  await stop();
  throw new Error(
    ['paddle-ledger did not start. README.md says how to install it.', ...log].join('\n'),
  );
}
