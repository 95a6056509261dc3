import Fastify from 'fastify';
import pg from 'pg';

const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL, max: 10 });
const app = Fastify();

// What a team would write for itself: one indexed SELECT, with no token to check.
app.get<{ Params: { id: string } }>('/accounts/:id', async ({ params: { id } }) => {
  const { rows } = await pool.query<object>(
    'SELECT resource, plan, quantity FROM paddle.account_plans WHERE account_id = $1',
    [id],
  );
  return { account_id: id, is_entitled: rows.length > 0, entitlements: rows };
});

console.log(JSON.stringify({ url: await app.listen({ host: '127.0.0.1', port: 0 }) }));
