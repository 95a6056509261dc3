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
