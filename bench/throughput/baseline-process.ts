import Fastify from 'fastify';
import pg from 'pg';
import { BASELINES, type BaselineName } from './baselines.js';

const handle = BASELINES[process.argv[2] as BaselineName];
const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL, max: 10 });
const app = Fastify();

app.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_, body, done) =>
  done(null, body),
);
app.post<{ Body: Buffer }>('/paddle/webhook', async ({ body, headers }) => {
  await handle(pool, body, String(headers['paddle-signature']));
  return { status: 'accepted' };
});

console.log(JSON.stringify({ url: await app.listen({ host: '127.0.0.1', port: 0 }) }));
