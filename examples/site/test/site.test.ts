import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { after, test } from 'node:test';
import createClient from 'openapi-fetch';
import type { components, paths } from '../generated/ledger.js';
import { Ledger } from '../src/ledger.js';
import { createSite, type Options } from '../src/site.js';
import { startLedger } from './throw-away-ledger.js';

type Step = paths['/api/v1/simulations']['post']['requestBody']['content']['application/json'];
type Visit = (path: string) => Promise<{ status: number; html: string; location: string | null }>;

const { url, adminToken, siteToken, stop } = await startLedger();
after(stop);
const ledger = new Ledger(url, siteToken);
const admin = createClient<paths>({
  baseUrl: url,
  headers: { authorization: `Bearer ${adminToken}` },
});

async function simulate(body: Step): Promise<components['schemas']['Simulated']> {
  const { data, error } = await admin.POST('/api/v1/simulations', { body });
  assert.ok(data, error?.detail);
  return data;
}

async function subscribe(account_id: string, more?: Partial<Step>): Promise<string> {
  const { subscription_id } = await simulate({
    action: 'subscribe',
    account_id,
    plan: 'pro',
    ...more,
  });
  assert.ok(subscription_id);
  return subscription_id;
}

async function signIn(account: string, options?: Partial<Options>): Promise<Visit> {
  const site = createSite({ ledger, ...options });
  const body = new URLSearchParams({ account });
  const signedIn = await site.request('/sign-in', { method: 'POST', body });
  const cookie = signedIn.headers.get('set-cookie')?.split(';')[0] ?? '';
  return async (path) => {
    const response = await site.request(path, { headers: { cookie } });
    const location = response.headers.get('location');
    return { status: response.status, html: await response.text(), location };
  };
}

/** The log is append-only, so each test has an account of its own. */
async function newcomer(options?: Partial<Options>): Promise<{ account: string; visit: Visit }> {
  const account = randomUUID();
  return { account, visit: await signIn(account, options) };
}

test('the sign-in says that it is pretended, and refuses what cannot be an account id', async () => {
  for (const account of ['', '  ', '.', '..', 'a\0b', 'x'.repeat(256)]) {
    const visit = await signIn(account);
    assert.equal((await visit('/')).location, '/sign-in');
    assert.match((await visit('/sign-in')).html, /stands in for a real sign-in/);
  }
});

test('the article opens with its plan, and closes with a cancellation', async () => {
  const { account, visit } = await newcomer();
  await subscribe(account, { plan: 'basic' });
  assert.equal((await visit('/')).status, 402);
  assert.doesNotMatch((await visit('/')).html, /torso/);

  const id = await subscribe(account);
  assert.match((await visit('/')).html, /torso/);

  await simulate({ action: 'cancel', id });
  assert.equal((await visit('/')).status, 402);
});

test("checkout carries the account's token, and is closed to someone who has the plan", async () => {
  const { account, visit } = await newcomer({
    paddle: { clientToken: 'test_1', priceId: 'pri_1' },
  });
  const token = await ledger.checkoutToken(account);
  assert.ok((await visit('/checkout')).html.includes(`data-ledger-token="${token}"`));

  const id = await subscribe(account);
  assert.equal((await visit('/checkout')).location, '/billing');
  await simulate({ action: 'pause', id });
  assert.equal((await visit('/checkout')).location, '/billing');
  await simulate({ action: 'cancel', id });
  assert.equal((await visit('/checkout')).status, 200);
});

test('the thank-you page waits for a payment that comes after the buyer', async () => {
  const { account, visit } = await newcomer();
  const thanks = visit('/thanks');
  assert.equal((await visit('/')).status, 402);
  await subscribe(account);
  assert.match((await thanks).html, /Your plan is ready/);
});

test('the thank-you page promises nothing when no payment comes', async () => {
  const { visit } = await newcomer({ waitSeconds: 1 });
  assert.match((await visit('/thanks')).html, /Not confirmed yet/);
});

test('the billing page follows a subscription from its trial to its end', async () => {
  const { account, visit } = await newcomer();
  const billing = async (): Promise<string> => (await visit('/billing')).html;
  assert.match(await billing(), /You have no plan.*There are no payments/);

  const id = await subscribe(account, { trial: true });
  assert.match(await billing(), /pro: trial ends on \w+ \d+, \d{4}/);

  await simulate({ action: 'renew', id });
  const renewal = (await ledger.account(account)).subscriptions[0]?.next_billed_at;
  const day = new Date(renewal ?? '').toLocaleDateString('en', {
    dateStyle: 'long',
    timeZone: 'UTC',
  });
  assert.match(await billing(), new RegExp(`pro: renews on ${day}.*\\$31\\.90</td><td>completed`));

  await simulate({ action: 'refund', id });
  assert.match(await billing(), /completed<\/td><td>\$31\.90/);

  await simulate({ action: 'cancel', id, at_period_end: true });
  assert.match(await billing(), new RegExp(`pro: ends on ${day}`));

  await simulate({ action: 'cancel', id });
  assert.match(await billing(), /You have no plan/);
});

test('a failed payment shows a banner until it is made good, and keeps access', async () => {
  const { account, visit } = await newcomer();
  const id = await subscribe(account);
  await simulate({ action: 'fail', id });
  assert.match((await visit('/billing')).html, /Your last payment failed/);
  assert.equal((await visit('/')).status, 200);

  await simulate({ action: 'renew', id });
  assert.doesNotMatch((await visit('/billing')).html, /Your last payment failed/);
});

test('a plan that was bought once is on the billing page', async () => {
  const { account, visit } = await newcomer();
  await simulate({ action: 'buy', account_id: account, plan: 'pro' });
  assert.match((await visit('/billing')).html, /<li>pro<\/li>/);
});

test('older payments are a link away', async () => {
  const { account, visit } = await newcomer();
  const id = await subscribe(account);
  for (let month = 0; month < 12; month++) await simulate({ action: 'renew', id });

  const first = (await visit('/billing')).html;
  const second = (await visit(/href="([^"]+)">Older/.exec(first)?.[1] ?? '')).html;
  assert.deepEqual(
    [first, second].map((html) => html.match(/\$31\.90/g)?.length),
    [12, 1],
  );
  assert.equal((await visit('/billing?after=%00')).html, first);
});

test("a user's text stays text in a page, a URL and a command", async () => {
  const account = `<b>O'Neil</b> & co/?#`;
  const visit = await signIn(` ${account} `);
  const { html } = await visit('/checkout');
  assert.ok(
    html.includes('--account &#39;&lt;b&gt;O&#39;\\&#39;&#39;Neil&lt;/b&gt; &amp; co/?#&#39;'),
  );

  await subscribe(account);
  for (const path of ['/', '/thanks', '/billing']) {
    const page = await visit(path);
    assert.equal(page.status, 200);
    assert.match(page.html, /&lt;b&gt;O&#39;Neil/);
    assert.doesNotMatch(page.html, /<b>/);
  }
});

test('a ledger that refuses the site, or is down, is not a "no"', async (t) => {
  const logged = t.mock.method(console, 'error', () => {});
  const stopped = await startLedger();
  await stopped.stop();

  for (const broken of [new Ledger(url, 'a-wrong-token'), new Ledger(stopped.url, siteToken)]) {
    const { visit } = await newcomer({ ledger: broken });
    for (const path of ['/', '/checkout', '/thanks', '/billing']) {
      const { status, html } = await visit(path);
      assert.equal(status, 503);
      assert.match(html, /could not look up your account/);
    }
  }
  assert.match(String(logged.mock.calls[0]?.arguments[0]), /answered 401/);
});
