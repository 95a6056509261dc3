import { ADMIN_TOKEN } from './open-ledger.js';

/**
 * Signs in to the console over plain HTTP. `get` and `send` go to `app`, or to the projector that is
 * their last argument. A form is an object or a query string.
 */
export async function visit(app, token = ADMIN_TOKEN) {
  const ask = (on, path, cookie, form?) =>
    fetch(on.url + path, {
      ...(form && { method: 'POST', body: new URLSearchParams(form) }),
      headers: { cookie, origin: on.url },
      redirect: 'manual',
    });
  const signedIn = await ask(app, '/sign-in', '', { token });
  const [cookie] = signedIn.headers.get('set-cookie').split(';');
  const get = (path, on = app) => ask(on, path, cookie);
  const _csrf = csrfTokenIn(await (await get('/nowhere')).text());
  const send = (path, form = {}, on = app) =>
    ask(on, path, cookie, [['_csrf', _csrf], ...new URLSearchParams(form)]);
  return { cookie, _csrf, get, send };
}

export const csrfTokenIn = (html) => /name="_csrf" value="([^"]+)"/.exec(html)[1];
