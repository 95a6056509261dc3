import { expect } from '@jest/globals';
import { sign } from '#domain/log/signature';
import { loadSettings } from '#infra/load-settings';
import { startProjector } from '#projector/projector-app';
import { startWebhook } from '#webhook/webhook-app';
import { defer } from './clean-up.js';
import { eventually } from './eventually.js';
import { ADMIN_TOKEN, delivering, openLedger, SECRET } from './open-ledger.js';

/** Starts one app in this process. It is stopped when the test ends, or by its own `stop`. */
export async function startTestApp(name, variables) {
  const start = name === 'webhook' ? startWebhook : startProjector;
  const app = await start(loadSettings(variables), variables.DATABASE_URL);
  let stopped;
  const stop = () => (stopped ??= app.stop());
  defer(stop);
  return { ...app, stop };
}

/** The header that Paddle would send with this body, `skew` seconds from now. */
export function signatureHeader(body, secret = SECRET, skew = 0) {
  return { 'paddle-signature': sign(body, secret, Date.now() / 1000 + skew) };
}

/** Posts an event, or any bytes, signed as Paddle signs. Gives `{ code, ...body }`. */
export async function post(webhook, payload, { secret = SECRET, skew = 0, headers = {} } = {}) {
  const body =
    typeof payload === 'string' || Buffer.isBuffer(payload) ? payload : JSON.stringify(payload);
  const response = await fetch(`${webhook.url}/paddle/webhook`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      ...signatureHeader(body, secret, skew),
      ...headers,
    },
    body,
  });
  return { code: response.status, ...(await response.json()) };
}

/** The whole service: `openLedger`, with both apps running and events posted to the webhook. */
export async function startLedger({ projectors: projectorCount = 1, ...options } = {}) {
  const ledger = await openLedger(options);
  const { variables, sql } = ledger;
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
    ...ledger,
    ...delivering(send, settled),
    webhook,
    projectors,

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
  };
}
