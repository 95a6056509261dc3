import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { expect, it } from '@jest/globals';
import { Database } from '#infra/database/database';
import { DatabaseUnavailable } from '#infra/database/faults';
import { openDatabase } from '#infra/database/open-database';
import { defer } from '../support/clean-up.js';
import { createDatabase, databaseNameOf, onServer, withUrl } from '../support/database.js';

const READY_FOR_QUERY = 'Z\0\0\0\x05';

/**
 * Passes connections on to PostgreSQL. For those that begin while `isEnding`, it holds back the
 * greeting, has the server end the backend, and delivers the greeting and the goodbye as one packet.
 */
async function startEndingProxy(url) {
  const { hostname, port } = new URL(url);
  const proxy = { url, isEnding: false };
  const server = createServer((client) => {
    const { isEnding } = proxy;
    const upstream = connect(Number(port), hostname).on('error', () => client.destroy());
    client.on('error', () => upstream.destroy()).pipe(upstream);
    if (!isEnding) return void upstream.pipe(client);

    upstream.on('data', async function pass(chunk) {
      if (!chunk.includes(READY_FOR_QUERY)) return void client.write(chunk);
      const goodbye = buffer(upstream.off('data', pass).pause());
      await onServer(
        'SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1 AND client_port = $2',
        [databaseNameOf(url), upstream.localPort],
      );
      client.end(Buffer.concat([chunk, await goodbye]));
    });
  });
  await once(server.listen(0, hostname), 'listening');
  defer(() => server.close());
  proxy.url = withUrl(url, { port: server.address().port, search: 'sslmode=disable' });
  return proxy;
}

it('outlives a connection that the server ends in the same packet as its greeting', async () => {
  const proxy = await startEndingProxy(await createDatabase());
  const database = new Database(proxy.url);
  defer(() => database.close());
  await openDatabase(database, null);

  // The pool's one connection is on loan, so each query here needs a new one.
  await database.withConnection(async () => {
    proxy.isEnding = true;
    await expect(database.query('SELECT 1')).rejects.toThrow(DatabaseUnavailable);
    proxy.isEnding = false;
    expect(await database.query('SELECT 1 AS one')).toEqual([{ one: 1 }]);
  });
});
