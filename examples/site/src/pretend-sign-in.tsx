// NOT AUTHENTICATION: anyone can be any account. Replace this file with your own sessions.
import { Hono } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import type { FC } from 'hono/jsx';
import { Page } from './page.js';

export type SignedIn = { Variables: { account: string } };

const COOKIE = 'pretend_account';

/** An id goes into a URL's path, where `.` and `..` would lead to another route. */
const isAccountId = (id: string): boolean => /^\P{Cc}{1,255}$/u.test(id) && !/^\.\.?$/.test(id);

const Form: FC<{ problem?: string }> = ({ problem }) => (
  <Page title="Pretend sign-in">
    <p>This stands in for a real sign-in. It checks nothing, so anyone can be any account.</p>
    {problem && <p role="alert">{problem}</p>}
    <form method="post" action="/sign-in">
      <label>
        Account <input name="account" required maxlength={255} />
      </label>{' '}
      <button>Continue</button>
    </form>
  </Page>
);

/** Every route that is added after these has an `account`. */
export const pretendSignIn = new Hono<SignedIn>()
  .get('/sign-in', (c) => c.html(<Form />))
  .post('/sign-in', async (c) => {
    const account = (new URLSearchParams(await c.req.text()).get('account') ?? '').trim();
    if (!isAccountId(account)) {
      return c.html(<Form problem="Type 1 to 255 characters, other than . or .." />, 400);
    }
    setCookie(c, COOKIE, account, { httpOnly: true, sameSite: 'Lax' });
    return c.redirect('/', 303);
  })
  .use(async (c, next) => {
    const account = getCookie(c, COOKIE) ?? '';
    if (!isAccountId(account)) return c.redirect('/sign-in');
    c.set('account', account);
    return next();
  });
