import { once } from 'node:events';
import pg from 'pg';
import type { CancelKey } from './cancel.js';
import { clientOptions } from './client-options.js';
import { NegotiatingClient } from './negotiating-client.js';

/**
 * Calls `onNotify` until the connection ends or `stopping` is signalled.
 * Callers must poll too: a connection can die unnoticed, and behind a pooler no LISTEN is sent.
 */
export async function listen(
  url: string,
  channel: string,
  onNotify: () => void,
  stopping: AbortSignal,
): Promise<void> {
  const client = new NegotiatingClient({
    ...clientOptions(url),
    application_name: 'paddle-ledger listener',
    connectionTimeoutMillis: 3000,
    query_timeout: 3000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  });
  client.on('notification', onNotify);
  try {
    await client.connect();
    if (await isDirect(client)) await client.query(`LISTEN ${pg.escapeIdentifier(channel)}`);
    await once(client, 'end', { signal: stopping });
  } catch (error) {
    if (!stopping.aborted) throw error;
  } finally {
    // A hung server would never close its side.
    void client.end();
    client.connection.stream.destroy();
  }
}

/**
 * Whether no pooler is in between. A pooler gives its clients made-up process ids, which differ
 * from the backend's. It would leave our LISTEN on a server connection, and then lend that to the
 * site.
 */
async function isDirect(client: pg.Client): Promise<boolean> {
  const { rows } = await client.query<{ pid: number }>('SELECT pg_backend_pid() AS pid');
  return rows[0]?.pid === (client as pg.Client & CancelKey).processID;
}
