import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import pRetry from 'p-retry';
import { Cluster } from '#local-postgres/cluster';
import { openLocalPostgres } from '#local-postgres/local-postgres';
import { spawnCommand } from '../support/command.js';
import { queryOnce } from '../support/database.js';
import { eventually } from '../support/eventually.js';
import { variablesFor } from '../support/open-ledger.js';
import { copyBlankCluster } from '../support/servers.js';

const OPENER = `
  import { openLocalPostgres } from '#local-postgres/local-postgres';
  const local = await openLocalPostgres(process.argv[1]);
  process.on('message', async (order) => {
    if (order === 'close') await local.close();
    process.disconnect();
  });
  process.send(local.url);
`;

const startTime = (url) => queryOnce(url, 'select pg_postmaster_start_time()');

describe('the local PostgreSQL, shared between processes', () => {
  let dataDir: string;
  let cluster: Cluster;
  const children: ChildProcess[] = [];

  /** Each is a process group of its own, like a terminal's foreground job. */
  function opener() {
    const child = spawn(process.execPath, ['--input-type=module', '-e', OPENER, dataDir], {
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
      detached: true,
    });
    children.push(child);
    const exited = once(child, 'exit');
    return {
      url: once(child, 'message').then(([url]) => url as string),
      order: (order: 'close' | 'exit') => (child.send(order), exited),
      signal: (signal: NodeJS.Signals) => (process.kill(-child.pid!, signal), exited),
    };
  }

  beforeEach(() => {
    dataDir = mkdtempSync(join(tmpdir(), 'paddle-ledger-'));
    cluster = new Cluster(join(dataDir, 'postgres'));
  });

  afterEach(async () => {
    for (const child of children.splice(0)) child.kill('SIGKILL');
    await cluster.stop('immediate');
    rmSync(dataDir, { recursive: true, maxRetries: 5 });
  });

  it('is created once when several open it together, and stops with the last', async () => {
    const openers = [opener(), opener(), opener(), opener()];
    const urls = await Promise.all(openers.map(({ url }) => url));
    expect(new Set(urls)).toEqual(new Set([cluster.url]));
    const started = await startTime(cluster.url);

    await Promise.all(openers.slice(2).map(({ order }) => order('close')));
    expect(await startTime(cluster.url)).toEqual(started);
    await Promise.all(openers.slice(0, 2).map(({ order }) => order('close')));
    expect(cluster.pid).toBeUndefined();
  });

  it.each(['SIGINT', 'SIGKILL'] as const)(
    'outlives %s to its opener and is adopted',
    async (signal) => {
      copyBlankCluster(cluster.directory);

      const first = opener();
      const started = await startTime(await first.url);
      await first.signal(signal);

      const local = await openLocalPostgres(dataDir);
      expect(await startTime(local.url)).toEqual(started);
      await local.close();
      expect(cluster.pid).toBeUndefined();
    },
  );

  it('is started again when it is killed under a running service', async () => {
    copyBlankCluster(cluster.directory);

    const variables = variablesFor(undefined, { DATA_DIR: dataDir, LOG_LEVEL: 'warn' });
    const { child, output, ended } = spawnCommand(['start'], variables);
    const countEvents = () => queryOnce(cluster.url, 'SELECT count(*)::int FROM paddle.events');
    await eventually(countEvents, 40_000);

    await cluster.stop('kill');
    await eventually(
      () => expect(output.stdout + output.stderr).toContain('was started again'),
      40_000,
    );
    expect(await countEvents()).toEqual([{ count: 0 }]);

    child.kill('SIGTERM');
    expect(await ended).toMatchObject({ code: 0 });
    expect(cluster.pid).toBeUndefined();
  });

  it('starts afresh after its creation was interrupted', async () => {
    const unfinished = () =>
      readdirSync(cluster.directory).filter((name) => /^unfinished/.test(name));
    const begun = (name: string) => existsSync(join(cluster.directory, name, 'PG_VERSION'));
    const first = opener();
    await pRetry(() => expect(unfinished().some(begun)).toBe(true), {
      retries: 3000,
      factor: 1,
      minTimeout: 10,
    });
    await first.signal('SIGKILL');

    const local = await openLocalPostgres(dataDir);
    expect(await startTime(local.url)).toHaveLength(1);
    expect(unfinished()).toEqual([]);
    await local.close();
  });

  it('keeps a URL that was handed on usable through later commands, until it is stopped', async () => {
    copyBlankCluster(cluster.directory);

    const printer = opener();
    const url = await printer.url;
    await printer.order('exit');

    await (await openLocalPostgres(dataDir)).close();
    expect(await startTime(url)).toHaveLength(1);

    await cluster.stop();
    await (await openLocalPostgres(dataDir)).close();
    expect(cluster.pid).toBeUndefined();
  });

  it('still stops with the service when its URL was handed on meanwhile', async () => {
    copyBlankCluster(cluster.directory);

    const service = await openLocalPostgres(dataDir);
    const printer = opener();
    await printer.url;
    await printer.order('exit');

    await service.close();
    expect(cluster.pid).toBeUndefined();
  });
});
