import { readEnvelope } from '#domain/log/envelope';
import { appendEvents } from '#infra/database/append-events';
import { Database } from '#infra/database/database';
import { openDatabase } from '#infra/database/open-database';
import { loadSettings } from '#infra/load-settings';
import { createLog } from '#infra/log';
import { Engine } from '#projector/engine/engine';
import { refoldQueued } from '#projector/engine/refold-queued';
import { ENTITIES } from '#projector/features/features.module';
import { openOperations } from '#projector/open-operations';
import { PROJECTIONS } from '#projector/projections/projections';
import { defer } from './clean-up.js';
import { runCommand } from './command.js';
import { createDatabase } from './database.js';

export const SECRET = 'pdl_ntfset_test+secret/1';
export const ADMIN_TOKEN = 'admin-token-for-tests';
export const SITE_TOKEN = 'site-token-for-tests';
export const CALLER = { actor: 'cli' };

export function variablesFor(url, overrides = {}) {
  return {
    DATABASE_URL: url,
    PADDLE_ENVIRONMENT: 'sandbox',
    PADDLE_WEBHOOK_SECRET: SECRET,
    // Nothing listens here. A test that needs Paddle's API gives its own server's address.
    PADDLE_API_URL: 'http://127.0.0.1:1',
    HOST: '127.0.0.1',
    PORT: '0',
    ADMIN_PORT: '0',
    LOG_LEVEL: 'silent',
    ADMIN_TOKEN,
    SITE_TOKEN,
    ...overrides,
  };
}

/**
 * A database of its own and the operations on it, with `pri_p` mapped to the plan `pro`.
 * No app runs: events are appended directly, and the queue moves only when the test moves it.
 */
export async function openLedger({ url, catalog = { pri_p: 'pro' }, settings: overrides } = {}) {
  url ??= await createDatabase();
  const variables = variablesFor(url, overrides);
  const settings = loadSettings(variables);

  const database = new Database(url, { entities: ENTITIES });
  defer(() => database.close());
  await openDatabase(database, null);
  const sql = (text, values?) => database.query(text, values);
  for (const entry of Object.entries(catalog)) {
    await sql('INSERT INTO paddle.catalog VALUES ($1, $2)', entry);
  }
  const operations = await openOperations({ settings, database, log: createLog('cli', 'silent') });
  const engine = new Engine(database, PROJECTIONS);

  const send = async (...events) => {
    const appended = events.map((event) => {
      const body = Buffer.from(typeof event === 'string' ? event : JSON.stringify(event));
      return { envelope: readEnvelope(body), body };
    });
    await appendEvents(database, appended, {
      environment: settings.PADDLE_ENVIRONMENT,
      source: 'webhook',
    });
  };
  const settled = async () => {
    while ((await refoldQueued(engine, 'live')) + (await refoldQueued(engine, 'background')) > 0);
  };

  return {
    url,
    variables,
    database,
    engine,
    sql,
    ...delivering(send, settled),
    /** Runs a command or query as the CLI would, in this process. */
    run: (operation) => operations.run(operation),
    /** Runs the built command. */
    cli: (...args) => runCommand(args, variables),
    subscription: async (id = 'sub_1') =>
      (await sql('SELECT * FROM paddle.subscriptions WHERE subscription_id = $1', [id]))[0],
    stateOf: async ({ event_id }) =>
      (await sql('SELECT state FROM paddle.event_states WHERE event_id = $1', [event_id]))[0]
        ?.state,
    /** The attention list, as "kind subject" lines. */
    attention: async () =>
      (await sql('SELECT kind, subject FROM paddle.attention ORDER BY 1, 2')).map(
        ({ kind, subject }) => `${kind} ${subject}`,
      ),
  };
}

/** `send` logs events, `settled` returns once they are projected, and `deliver` does both for each. */
export function delivering(send, settled) {
  const deliver = async (...events) => {
    for (const event of events) await send(event).then(settled);
  };
  return { send, settled, deliver };
}
