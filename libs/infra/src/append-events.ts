import type { Envelope, Environment, Source } from '#domain/envelope';
import type { Database, Limits } from './database/database.js';
import { DatabaseUnavailable } from './database/faults.js';

export interface NewEvent {
  envelope: Envelope;
  body: Buffer;
}

export interface AppendOptions extends Limits {
  environment: Environment;
  source: Source;
}

/**
 * Appends events to the log in one durable commit, and returns the ids that were new.
 * When it resolves, the others are durably there too.
 */
export function appendEvents(
  database: Database,
  events: readonly NewEvent[],
  options: AppendOptions,
): Promise<Set<string>> {
  let end = 0;
  const envelopes = events.map(({ envelope, body }) => {
    const start = end;
    end += body.length;
    return { ...envelope, start, size: body.length };
  });
  const bodies = Buffer.concat(events.map(({ body }) => body));

  return database.withConnection(async (connection) => {
    // A cancelled wait for a synchronous standby commits locally and says so in a mere warning.
    let warning: string | undefined;
    const onNotice = ({ code, message }: { code?: string; message?: string }): void => {
      if (code === '01000') warning = message;
    };
    connection.client.on('notice', onNotice);
    try {
      const [row] = await connection.query<{ appended: string[] }>(
        'SELECT paddle.append_events($1, $2, $3, $4) AS appended',
        [options.environment, options.source, JSON.stringify(envelopes), bodies],
      );
      if (warning) throw new DatabaseUnavailable(warning);
      return new Set(row?.appended);
    } finally {
      connection.client.off('notice', onNotice);
    }
  }, options);
}
