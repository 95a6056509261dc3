import { once } from 'node:events';
import pg from 'pg';

/**
 * Calls `onNotify` until the connection ends or `stopping` is signalled.
 * It is only ever a hint: LISTEN dies silently, and does not pass PgBouncer.
 */
export async function listen(
  url: string,
  channel: string,
  onNotify: () => void,
  stopping: AbortSignal,
): Promise<void> {
  const client = new pg.Client({
    connectionString: url,
    application_name: 'paddle-ledger listener',
    connectionTimeoutMillis: 3000,
    query_timeout: 3000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  });
  client.on('notification', onNotify).on('error', () => undefined);
  try {
    await client.connect();
    await client.query(`LISTEN ${pg.escapeIdentifier(channel)}`);
    await once(client, 'end', { signal: stopping });
  } catch (error) {
    if (!stopping.aborted) throw error;
  } finally {
    // A hung server would never close its side.
    void client.end();
    client.connection.stream.destroy();
  }
}
