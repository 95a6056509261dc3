import { ADMIN_TOKEN } from './open-ledger.js';

/** Signs in over plain HTTP. `get` and `send` go to `app`, or to the projector given last. */
export async function visit(app, token = ADMIN_TOKEN) {
  const ask = (on, path, cookie, form?) =>
    fetch(on.url + path, {
      ...(form && { method: 'POST', body: new URLSearchParams(form) }),
      headers: { cookie, origin: on.url },
      redirect: 'manual',
    });
  const cookie = (await ask(app, '/sign-in', '', { token })).headers
    .get('set-cookie')
    .split(';')[0];
  const get = (path, on = app) => ask(on, path, cookie);
  const [, _csrf] = /name="_csrf" value="([^"]+)"/.exec(await (await get('/nowhere')).text());
  return { get, send: (path, form = {}, on = app) => ask(on, path, cookie, { _csrf, ...form }) };
}
