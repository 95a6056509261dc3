import { expect } from '@jest/globals';
import { sign } from '#domain/signature';
import { Database } from '#infra/database/database';
import { openDatabase } from '#infra/database/open-database';
import { loadSettings } from '#infra/load-settings';
import { createLog } from '#infra/log';
import { openOperations } from '#projector/open-operations';
import { startProjector } from '#projector/projector-app';
import { startWebhook } from '#webhook/webhook-app';
import { defer } from './clean-up.js';
import { runCommand } from './command.js';
import { createDatabase } from './database.js';
import { eventually } from './eventually.js';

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

/** Starts one app in this process. It is stopped when the test ends, or by its own `stop`. */
export async function startTestApp(name, variables) {
  const start = name === 'webhook' ? startWebhook : startProjector;
  const app = await start(loadSettings(variables), variables.DATABASE_URL);
  let stopped;
  const stop = () => (stopped ??= app.stop());
  defer(stop);
  return { ...app, stop };
}

/** Posts an event, or any bytes, signed as Paddle signs. Gives `{ code, ...body }`. */
export async function post(webhook, payload, { secret = SECRET, skew = 0, headers = {} } = {}) {
  const body =
    typeof payload === 'string' || Buffer.isBuffer(payload) ? payload : JSON.stringify(payload);
  const response = await fetch(`${webhook.url}/paddle/webhook`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      'paddle-signature': sign(body, secret, Date.now() / 1000 + skew),
      ...headers,
    },
    body,
  });
  return { code: response.status, ...(await response.json()) };
}

/** The whole service on a database of its own, with `pri_p` mapped to the plan `pro`. */
export async function startLedger(options = {}) {
  const {
    catalog = { pri_p: 'pro' },
    projectors: projectorCount = 1,
    settings: overrides,
  } = options;
  const url = options.url ?? (await createDatabase());
  const variables = variablesFor(url, overrides);
  const settings = loadSettings(variables);

  const database = new Database(url);
  defer(() => database.close());
  await openDatabase(database, null);
  const sql = (text, values?) => database.query(text, values);
  for (const entry of Object.entries(catalog)) {
    await sql('INSERT INTO paddle.catalog VALUES ($1, $2)', entry);
  }

  const operations = await openOperations({ settings, database, log: createLog('cli', 'silent') });
  const webhook = await startTestApp('webhook', variables);
  const projectors = [];
  while (projectors.length < projectorCount) {
    projectors.push(await startTestApp('projector', variables));
  }

  const settled = () =>
    eventually(
      async () => expect(await sql('SELECT FROM paddle.queue LIMIT 1')).toEqual([]),
      50_000,
    );
  const send = async (...events) => {
    for (const event of events) expect(await post(webhook, event)).toMatchObject({ code: 200 });
  };

  return {
    url,
    variables,
    database,
    webhook,
    projectors,
    sql,
    settled,
    /** Posts events one by one. */
    send,
    /** Posts events one by one, and waits until each is projected before the next. */
    async deliver(...events) {
      for (const event of events) await send(event).then(settled);
    },
    /** Runs a command or query as the CLI would, in this process. */
    run: (operation) => operations.run(operation),
    /** Runs the built command. */
    cli: (...args) => runCommand(args, variables),
    /** Calls a route under /api/v1. Gives `{ code, type, body }`. */
    async api(method, path, { body, token = ADMIN_TOKEN } = {}) {
      const response = await fetch(`${projectors[0].url}/api/v1/${path}`, {
        method,
        headers: {
          ...(token && { authorization: `Bearer ${token}` }),
          ...(body !== undefined && { 'content-type': 'application/json' }),
        },
        body: typeof body === 'string' ? body : JSON.stringify(body),
      });
      const type = response.headers.get('content-type');
      return { code: response.status, type, body: await response.json() };
    },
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
