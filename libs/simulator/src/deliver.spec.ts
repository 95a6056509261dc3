import { afterEach, describe, expect, it } from '@jest/globals';
import { Paddle } from '@paddle/paddle-node-sdk';
import { fastify } from 'fastify';
import { deliver } from './deliver.js';
import { Simulation } from './simulation.js';

const secret = 'a secret';
const servers = [];
const events = (subscriptions) => [...new Simulation({ subscriptions, periods: 1 }).events()];

async function destination(status = () => 200) {
  const received = [];
  const server = fastify({ forceCloseConnections: true });
  server.addContentTypeParser('application/json', { parseAs: 'string' }, async (_, body) => body);
  server.post('/', async (request, reply) => {
    received.push({ body: request.body, signature: request.headers['paddle-signature'] });
    return reply.code(await status()).send();
  });
  servers.push(server);
  return { url: await server.listen({ host: '127.0.0.1', port: 0 }), received };
}

afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

describe('deliver', () => {
  it("signs so that Paddle's SDK agrees", async () => {
    const { url, received } = await destination();
    await deliver(events(1), { urls: [url], secret });
    const [{ body, signature }] = received;
    expect(await new Paddle('unused').webhooks.isSignatureValid(body, secret, signature)).toBe(
      true,
    );
  });

  it('drops, repeats and shuffles', async () => {
    const { url, received } = await destination();
    const dropped = [];
    const sent = events(200);
    const report = await deliver(sent, {
      ...{ urls: [url], secret, connections: 1, drop: 0.1, repeat: 0.2, shuffle: 20 },
      onDrop: (event) => dropped.push(event.event_id),
    });

    const arrived = received.map(({ body }) => JSON.parse(body).event_id);
    expect([...new Set(arrived), ...dropped].sort()).toEqual(sent.map((event) => event.event_id));
    expect(arrived).not.toEqual(arrived.toSorted());
    expect(arrived.length).toBeGreaterThan(new Set(arrived).size);
    expect(dropped.length).toBeGreaterThan(5);
    expect(report).toMatchObject({ acknowledged: arrived.length, dropped: dropped.length });
  });

  it('retries anything but 200, on the next URL', async () => {
    const silent = await destination(() => new Promise(() => {}));
    const others = [await destination(() => 201), await destination()];
    const urls = [silent, ...others].map(({ url }) => url);
    const statuses = [];
    const onAnswer = (answer) => statuses.push(answer.status);
    await deliver(events(1), { urls, secret, retryMs: 1, timeoutMs: 1000, onAnswer });
    expect(statuses).toEqual([0, 201, 200]);
  });

  it('gives up after the last attempt', async () => {
    const { url } = await destination(() => 503);
    const report = await deliver(events(2), { urls: [url], secret, retryMs: 1, attempts: 3 });
    expect(report).toMatchObject({ acknowledged: 0, abandoned: 2, statuses: { 503: 6 } });
  });
});
