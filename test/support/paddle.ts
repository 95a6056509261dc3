import { fixedAccount } from '#simulator/account';
import { serveApi } from '#simulator/api';
import { defer } from './clean-up.js';

/** Serves Paddle's API for a simulation, or for `{ events, subscriptions }` written by hand. */
export async function startPaddle(held, options = {}) {
  const api = await serveApi('subscriptionCount' in held ? held : fixedAccount(held), options);
  defer(() => api.close());
  const settings = {
    PADDLE_API_URL: api.url,
    PADDLE_API_KEY: api.key,
    PADDLE_API_REQUESTS_PER_MINUTE: '60000',
  };
  return { ...api, settings };
}

/** The projection, in the shape and order of a simulation's `truth()`. */
export async function projectionOf(sql) {
  const rows = await sql(`
    SELECT subscription_id, customer_id, status, is_entitled, plans, held_plans,
           current_period_start, current_period_end, scheduled_change_action, scheduled_change_at,
           custom_data
    FROM paddle.subscriptions ORDER BY subscription_id`);
  const date = (instant) => instant && new Date(instant);
  return rows.map((row) => ({
    ...row,
    current_period_start: date(row.current_period_start),
    current_period_end: date(row.current_period_end),
    scheduled_change_at: date(row.scheduled_change_at),
  }));
}
