import { once } from 'node:events';
import pg from 'pg';
import type { Log } from '../log.js';
import { Loop } from '../loop.js';

/** A loop that calls `onNotify`. It is only a hint: LISTEN dies silently and skips PgBouncer. */
export function listener(url: string, channel: string, onNotify: () => void, log: Log): Loop {
  const listen = async (stopping: AbortSignal): Promise<void> => {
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
      void client.end();
    }
  };
  return new Loop(`Listening on ${channel}`, 1000, listen, log);
}
