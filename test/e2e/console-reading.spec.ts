import { describe, expect, it } from '@jest/globals';
import { follow, press, see, signIn } from '../support/browser.js';
import { recordDeliveries } from '../support/checks.js';
import { update } from '../support/events.js';
import { startLedger } from '../support/ledger.js';
import { daysAgo, minutesAgo } from '../support/time.js';
import { startTroubledLedger } from '../support/troubled-ledger.js';

const rowsOf = (tab) => tab.locator('tbody tr td:first-child a').allTextContents();

describe('reading in the console', () => {
  it('finds any id from one box', async () => {
    const ledger = await startTroubledLedger();
    await ledger.sql("SELECT paddle.checkout_token('sub_4')");
    const tab = await signIn(ledger.projectors[0]);
    const places = {
      ' sub_1 ': '/subscriptions/sub_1',
      evt_first: '/events/evt_first',
      ctm_1: '/access?kind=customer&id=ctm_1',
      acme: '/access?kind=account&id=acme',
      [ledger.token]: '/access?kind=account&id=acme',
      adj_1: '/events?subscription=adj_1',
      pri_p: '/catalog?paddle_id=pri_p',
      pri_new: '/catalog?paddle_id=pri_new',
      nobody: '/search?q=nobody',
      sub_4: '/search?q=sub_4',
    };
    for (const [id, path] of Object.entries(places)) {
      await tab.goto('/setup');
      await tab.getByRole('searchbox').fill(id);
      await tab.keyboard.press('Enter');
      await tab.waitForURL(path);
      expect(await tab.getByRole('alert').count()).toBe(0);
    }
    expect(await tab.locator('tbody td:first-child').allTextContents()).toEqual([
      'Subscription',
      'Account',
    ]);
  });

  it('filters and pages the log, and shows a body as it came', async () => {
    const ledger = await startLedger();
    const ids = Array.from({ length: 55 }, (_, index) => `evt_${100 + index}`);
    const body = JSON.stringify(update(0, 'frozen', { eventId: 'evt_odd' }), null, '\t');
    await ledger.send(
      body,
      ...ids.map((eventId, index) => update(60 * index, 'active', { eventId })),
    );
    await ledger.settled();
    const tab = await signIn(ledger.projectors[0]);
    const filter = async () => {
      await press(tab, 'Filter');
      await tab.waitForURL(/until=/);
    };

    await tab.goto('/events');
    await tab.getByLabel('State').selectOption('applied');
    await filter();
    expect(await rowsOf(tab)).toEqual(ids.slice(5).reverse());
    await follow(tab, 'Next page');
    await tab.waitForURL(/after=/);
    expect(await rowsOf(tab)).toEqual(ids.slice(0, 5).reverse());

    await tab.goto('/events');
    await tab.getByLabel('From').fill('2026-01-01T00:10');
    await tab.getByLabel('Before').fill('2026-01-01T00:12');
    await filter();
    expect(await rowsOf(tab)).toEqual(['evt_111', 'evt_110']);

    await tab.goto('/events/evt_odd');
    expect(await tab.getByRole('region', { name: 'Body' }).textContent()).toBe(body);
  });

  it('charts deliveries, and gives no advice on a refusal that is over', async () => {
    const ledger = await startLedger();
    await recordDeliveries(ledger, 'accepted', 5, minutesAgo(0));
    await recordDeliveries(ledger, 'duplicate', 1, minutesAgo(0));
    await recordDeliveries(ledger, 'wrong_secret', 2, daysAgo(3));
    const tab = await signIn(ledger.projectors[0]);
    await see(tab, '3 days ago');
    expect(await tab.locator('main').innerText()).not.toContain('The signature does not match.');

    await follow(tab, 'Overview');
    await tab.getByRole('img', { name: '24 hours: 6 accepted, 0 refused' }).waitFor();
    const month = tab.getByRole('img', { name: '30 days: 6 accepted, 2 refused' });
    const heightOf = async (series) =>
      (await month.locator(`.${series}:not([height="0"])`).boundingBox()).height;
    expect((await heightOf('accepted')) / (await heightOf('refused'))).toBeCloseTo(3, 1);
  });

  it('opens an empty installation on Setup, which shows no secret', async () => {
    const settings = {
      PUBLIC_URL: 'https://me:hunter2@billing.example.com/',
      PADDLE_ENVIRONMENT: 'production',
    };
    const ledger = await startLedger({ settings });
    const tab = await signIn(ledger.projectors[0]);

    await see(tab, 'https://billing.example.com/paddle/webhook');
    await see(tab, 'customer.updated');
    await see(tab, 'Importing payments and one-time purchases');
    expect(await tab.getByRole('banner').innerText()).toContain('Production');
    expect(await tab.locator('tbody .badge').allTextContents()).toEqual([
      'Set',
      'Not set',
      'Set',
      'Not set',
    ]);
    const { PADDLE_WEBHOOK_SECRET, SITE_TOKEN, ADMIN_TOKEN } = ledger.variables;
    for (const secret of [PADDLE_WEBHOOK_SECRET, SITE_TOKEN, ADMIN_TOKEN, 'hunter2']) {
      expect(await tab.content()).not.toContain(secret);
    }
  });
});
