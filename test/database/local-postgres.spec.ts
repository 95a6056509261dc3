import * as fs from 'node:fs';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { UserError } from '#infra/errors';
import { Cluster } from '#local-postgres/cluster';
import { openLocalPostgres } from '#local-postgres/local-postgres';
import { queryOnce } from '../support/database.js';
import { copyBlankCluster } from '../support/servers.js';

describe('the local PostgreSQL', () => {
  let parent: string;
  let dataDir: string;
  const clusterIn = (name: string) => new Cluster(join(parent, name, 'postgres'));
  const modeOf = (path: string) => fs.statSync(path).mode & 0o777;

  beforeEach(() => {
    parent = fs.mkdtempSync(join(tmpdir(), 'paddle-ledger-'));
    dataDir = join(parent, "it's my data");
  });

  afterEach(async () => {
    for (const name of fs.readdirSync(parent)) await clusterIn(name).stop('immediate');
    fs.rmSync(parent, { recursive: true, maxRetries: 5 });
  });

  it('is private and durable, inside a folder that only its owner can enter', async () => {
    const local = await openLocalPostgres(dataDir);

    const settings = await queryOnce(
      local.url,
      `select current_setting('listen_addresses') as hosts, current_setting('fsync') as fsync,
              current_setting('unix_socket_directories') as sockets,
              current_setting('server_encoding') as encoding,
              (select array_agg(distinct auth_method) from pg_hba_file_rules) as auth`,
    );
    expect(settings).toEqual([
      { hosts: '127.0.0.1', fsync: 'on', sockets: '', encoding: 'UTF8', auth: ['scram-sha-256'] },
    ]);
    const wrongPassword = local.url.replace(local.cluster.password, 'wrong');
    await expect(queryOnce(wrongPassword, 'select 1')).rejects.toThrow('authentication failed');
    expect([parent, dataDir].map(modeOf)).toEqual([0o700, 0o700]);
    expect(modeOf(join(dataDir, 'postgres/password'))).toBe(0o600);
    await local.close();
  });

  it('keeps its data and URL between runs, and moves only when its port is taken', async () => {
    copyBlankCluster(join(dataDir, 'postgres'));

    const first = await openLocalPostgres(dataDir);
    await queryOnce(first.url, 'create table kept as select 1 as n');
    await first.close();
    await expect(queryOnce(first.url, 'select 1')).rejects.toThrow('ECONNREFUSED');

    const second = await openLocalPostgres(dataDir);
    expect(second.url).toBe(first.url);
    await second.close();

    const squatter = createServer().listen(second.cluster.port, '127.0.0.1').unref();
    await once(squatter, 'listening');
    const third = await openLocalPostgres(dataDir);
    expect(third.url).not.toBe(first.url);
    expect(await queryOnce(third.url, 'table kept')).toEqual([{ n: 1 }]);
    await third.close();
    squatter.close();
  });

  it('recovers from a crash, even when another process has the old id', async () => {
    copyBlankCluster(join(dataDir, 'postgres'));

    const first = await openLocalPostgres(dataDir);
    await queryOnce(first.url, 'create table kept as select 1 as n');
    await first.cluster.stop('kill');
    const pidFile = join(first.cluster.dataPath, 'postmaster.pid');
    fs.writeFileSync(pidFile, fs.readFileSync(pidFile, 'utf8').replace(/\d+/, `${process.pid}`));

    const second = await openLocalPostgres(dataDir);
    expect(await queryOnce(second.url, 'table kept')).toEqual([{ n: 1 }]);
    await Promise.all([first.close(), second.close()]);
  });

  it('can be followed by a standby that is then promoted', async () => {
    copyBlankCluster(join(dataDir, 'postgres'));

    const primary = await openLocalPostgres(dataDir);
    await queryOnce(primary.url, 'create table kept as select 1 as n');
    const { password } = primary.cluster;
    const standby = new Cluster(join(parent, 'standby/postgres'), { password });
    const { programs } = standby;
    await standby.create((target) =>
      programs.run('pg_basebackup', ['-D', target, '-d', primary.url, '-R', '-c', 'fast']),
    );
    await standby.start();
    await primary.close();

    await programs.run('pg_ctl', ['promote', '-D', programs.path('data')]);
    expect(await queryOnce(standby.url, 'update kept set n = 2 returning n')).toEqual([{ n: 2 }]);
  });

  it("passes on the server's reason for not starting", async () => {
    const cluster = copyBlankCluster(join(dataDir, 'postgres'), { settings: { work_mem: 'lots' } });
    await expect(cluster.start()).rejects.toThrow(/did not start:\n.*"work_mem": "lots"/);
  });

  it('names the version that its data needs', async () => {
    fs.mkdirSync(join(dataDir, 'postgres/data'), { recursive: true });
    fs.writeFileSync(join(dataDir, 'postgres/data/PG_VERSION'), '99\n');
    await expect(openLocalPostgres(dataDir)).rejects.toThrow(/PostgreSQL 99.*postgresql\D?99/s);
  });

  it('explains a DATA_DIR that cannot be used', async () => {
    const opening = openLocalPostgres(join(process.execPath, 'data'));
    await expect(opening).rejects.toThrow(UserError);
    await expect(opening).rejects.toThrow('Set DATA_DIR to a folder that you can write to');
  });
});
