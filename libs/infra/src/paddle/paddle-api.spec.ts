import { inspect } from 'node:util';
import { afterEach, describe, expect, it } from '@jest/globals';
import { fastify } from 'fastify';
import { serveApi } from '#simulator/api';
import { Simulation } from '#simulator/simulation';
import { PaddleApi } from './paddle-api.js';

const simulation = new Simulation({ subscriptions: 450, periods: 4 });
const servers = [];
const key = 'pdl_sdbx_apikey_unguessable';

const client = (url, options) =>
  new PaddleApi({
    ...{ url, key, environment: 'sandbox', requestsPerMinute: 60_000, backoffLimitMs: 1 },
    ...options,
  });

async function paddle(fault) {
  const api = await serveApi(simulation, { key, fault });
  servers.push(api);
  return api;
}

async function serve(handler) {
  const server = fastify().get('/*', handler);
  servers.push(server);
  return server.listen({ host: '127.0.0.1', port: 0 });
}

async function all(pages) {
  const entries = [];
  for await (const page of pages) entries.push(...page.entries.map((entry) => JSON.parse(entry)));
  return entries;
}

const pageLeadingTo = (next, hasMore = true) => ({
  data: [{ id: 'sub_1' }],
  meta: { pagination: { next, has_more: hasMore } },
});

afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

describe('PaddleApi', () => {
  it('reads every subscription, without its management URLs', async () => {
    const { url, requests } = await paddle();
    expect(await all(client(url).subscriptions())).toEqual([...simulation.subscriptions()]);
    expect(requests).toHaveLength(3);
  });

  it('reads the kept events of the types asked for, newest first', async () => {
    const { url } = await paddle();
    const listed = await all(client(url).events(['subscription.created', 'subscription.updated']));
    // The first period, with every `created`, is older than 90 days.
    const kept = [...simulation.events()].filter((e) => e.event_type === 'subscription.updated');
    expect(listed.map((e) => e.event_id)).toEqual(kept.map((e) => e.event_id).reverse());
  });

  it.each(['server_error', 'html_error', 'cut_connection', 'no_answer'])(
    'tries again after %s',
    async (fault) => {
      const { url } = await paddle(({ number }) => (number === 2 ? fault : undefined));
      expect(await all(client(url, { timeoutMs: 1500 }).subscriptions())).toHaveLength(450);
    },
  );

  it('waits as long as Retry-After says', async () => {
    const times = [];
    const { url } = await paddle(() => (times.push(Date.now()) === 1 ? 'rate_limit' : undefined));
    await all(client(url).subscriptions());
    expect(times[1] - times[0]).toBeGreaterThan(950);
  });

  it('paces its requests', async () => {
    const { url } = await paddle();
    const began = Date.now();
    await all(client(url, { requestsPerMinute: 120 }).subscriptions());
    expect(Date.now() - began).toBeGreaterThan(950);
  });

  it.each([
    ['invalid_key', 1, /has expired, was revoked/],
    ['forbidden', 1, /lacks the permission subscription\.read/],
    ['html_error', 5, /with 502\. Paddle is having trouble/],
    ['cut_connection', 5, /Cannot reach Paddle's API at http:\/\/127\.0\.0\.1:\d+ \(ECONNRESET\)/],
  ])('explains %s after %i attempts, and never shows the key', async (fault, attempts, message) => {
    const { url, requests } = await paddle(() => fault);
    const error = await all(client(url).subscriptions()).catch((error) => error);
    expect(error.message).toMatch(message);
    expect(inspect(error, { depth: null, showHidden: true })).not.toContain(key);
    expect(requests).toHaveLength(attempts);
  });

  it.each([
    [403, 'invalid_token', key, /My account > Settings.* is not the sandbox API/],
    [403, 'invalid_token', 'of_the_old_kind', /other environment's API: check PADDLE_ENVIRONMENT/],
    [403, 'forbidden', 'of_the_old_kind', /lacks the permission.*check PADDLE_ENVIRONMENT/],
    [400, 'bad_request', key, /with 400 \(bad_request\)\. Paddle says/],
  ])(
    "passes on Paddle's own words for %i %s, with the key %s",
    async (status, code, key, advice) => {
      const body = {
        error: { code, detail: `No\0luck, ${key}.` },
        meta: { request_id: 'b15e-c92e' },
      };
      const url = await serve((_, reply) => reply.code(status).send(body));
      const { message } = await all(client(url, { key }).subscriptions()).catch((error) => error);
      expect(message).toMatch(advice);
      expect(message).toContain('Paddle says: "No luck, [the key]." (request_id b15e-c92e)');
    },
  );

  it('refuses a key of the other environment', async () => {
    const { url } = await paddle();
    expect(() => client(url, { environment: 'production' })).toThrow(
      'PADDLE_API_KEY is a sandbox key, but PADDLE_ENVIRONMENT is production',
    );
  });

  it('stays on its origin, whatever `next` or a redirect says', async () => {
    const other = await paddle();
    const next = `${other.url}/subscriptions?after=sub_1`;
    const pointing = await serve(async ({ query }) => pageLeadingTo(next, !query.after));
    const redirecting = await serve((_, reply) => reply.redirect(next));

    expect(await all(client(pointing).subscriptions())).toHaveLength(2);
    await expect(all(client(redirecting).subscriptions())).rejects.toThrow('not followed');
    expect(other.requests).toEqual([]);
  });

  it.each([
    ['<html>Sign in</html>', 'not a page'],
    [{ data: [] }, 'not a page'],
    [pageLeadingTo(undefined), 'not a page'],
    [pageLeadingTo('https://api.example.com/subscriptions?after=sub_1'), 'repeats a page'],
  ])('does not take %j for a whole list', async (body, message) => {
    const url = await serve(async () => body);
    await expect(all(client(url).subscriptions())).rejects.toThrow(message);
  });

  it('stops when told to, even while it waits', async () => {
    const stop = new AbortController();
    const { url } = await paddle(() => (stop.abort(new Error('Stopped')), 'no_answer'));
    const pages = client(url, { signal: stop.signal }).subscriptions();
    await expect(all(pages)).rejects.toThrow('Stopped');
  });
});
