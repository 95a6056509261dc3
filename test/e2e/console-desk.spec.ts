import { describe, expect, it } from '@jest/globals';
import { customer } from '#simulator/payloads';
import { isEntitled, paidWith, tokenFor } from '../support/accounts.js';
import { expectSound, follow, press, see, signIn, submitDialog } from '../support/browser.js';
import { adjusted, event, oneTime, payment, recurring, update } from '../support/events.js';
import { startLedger } from '../support/ledger.js';

const PHONE = { viewport: { width: 360, height: 740 } };

const cardOf = (tab, name) =>
  tab.locator('.card').filter({ has: tab.getByRole('heading', { name, exact: true }) });
const cellsOf = (tab, name) => cardOf(tab, name).locator('td').allTextContents();

async function verdictAt(tab, path) {
  expect((await tab.goto(path)).status()).toBe(200);
  return tab.locator('.verdict h2').innerText();
}

describe('the console as a support desk', () => {
  it("goes from a name to a customer's whole story", async () => {
    const ledger = await startLedger({ catalog: { pri_p: 'pro', pri_kit: 'kit' } });
    const token = await tokenFor(ledger, 'acme', 'shop');
    const items = [{ priceId: 'pri_p', quantity: 3 }];
    const started = paidWith(token, 1, 'active', {
      items,
      data: { custom_data: { ledger_token: token, user: 'ID' } },
    });
    await ledger.deliver(
      event('customer.created', 0, customer({ id: 'ctm_1', name: 'Zoë Quill', email: 'z@q.org' })),
      JSON.stringify(started).replace('"ID"', '1234567890123456789'),
      payment(2, [recurring('pri_p')], {
        subscriptionId: 'sub_1',
        currencyCode: 'JPY',
        invoiceNumber: '7-1',
      }),
      payment(3, [oneTime('pri_kit')], { id: 'txn_2', customerId: 'ctm_1', token }),
      adjusted(4, 'adj_1', { currencyCode: 'JPY' }),
    );
    const tab = await signIn(ledger.projectors[0], PHONE);
    await tab.getByRole('searchbox').fill(' QUI ');
    await tab.keyboard.press('Enter');

    await see(tab, 'z@q.org');
    expect(await tab.locator('.verdict h2').innerText()).toBe('Has access');
    expect(await cellsOf(tab, 'What your site gets')).toEqual([
      ...['kit', 'shop', '1', 'acme', 'txn_2'],
      ...['pro', 'shop', '3', 'acme', 'sub_1'],
    ]);
    expect((await cellsOf(tab, 'Subscriptions')).join()).toMatch(/pro × 3 ?,shop/);
    expect((await tab.locator('.timeline .row > :first-child').allTextContents()).join()).toMatch(
      /^Refunds,Refund of ¥[\d,]+,Payment of \$31.90,Payment of ¥3,190,subscription.updated$/,
    );
    await expectSound(tab);

    await follow(tab.locator('.verdict'), 'sub_1');
    await see(tab, '"user": 1234567890123456789');
    await tab.goto('/payments?subscription=+sub_1+');
    await expectSound(tab);
    await follow(tab, 'txn_1');
    await see(tab, 'It pays for sub_1');
    await see(tab, 'Has access');
    await expectSound(tab);

    const { body } = await ledger.api('GET', 'search?q=7-1');
    expect(body.data).toEqual([
      { kind: 'transaction', id: 'txn_1', name: 'Zoë Quill', email: 'z@q.org' },
    ]);
    expect((await ledger.cli('search', 'zoe', 'q')).stdout).toMatch(/customer +ctm_1 +Zoë Quill/);
  });

  it('is not green over a gap, and has the button that mends each', async () => {
    const ledger = await startLedger();
    await ledger.deliver(
      paidWith(await tokenFor(ledger, 'new'), 1, 'active', { prices: ['pri_new'] }),
      update(1, 'active', { id: 'sub_2' }),
      paidWith(await tokenFor(ledger, 'two', 'a'), 1, 'active', { id: 'sub_3' }),
      paidWith(await tokenFor(ledger, 'two', 'b'), 1, 'canceled', { id: 'sub_4' }),
    );
    const tab = await signIn(ledger.projectors[0], PHONE);
    const gaps = cardOf(tab, 'What is missing');
    const gift = { Plan: 'pro', Until: '2099-01-01', Reason: 'Goodwill' };

    expect(await verdictAt(tab, '/access?id=new')).toBe('Subscribed, but gets no plan');
    await expectSound(tab);
    await gaps.getByLabel('Plan').fill('listing');
    await press(gaps, 'Preview');
    await press(tab, 'Map and replay');
    await see(tab, 'The catalog is saved');
    expect(await verdictAt(tab, '/access?id=new')).toBe('Has access');

    expect(await verdictAt(tab, '/subscriptions/sub_2')).toBe('No account gets this access');
    await submitDialog(tab, 'Link', { 'Account id': 'found' }, gaps);
    await see(tab, 'Has access');

    expect(await verdictAt(tab, '/access?id=two')).toBe('Access with gaps');
    await see(tab, 'Resource b of account two gets nothing: sub_4 is canceled.');
    await submitDialog(tab, 'Grant', gift, gaps);
    await see(tab, 'Has access');
    expect(await isEntitled(ledger, 'two', 'pro', 'b')).toBe(true);
    expect((await ledger.api('GET', 'explanations/ctm_4')).body.gaps).toEqual([]);

    await tab.goto('/search?q=stranger');
    await follow(tab, 'Open it as an account, to grant it a plan.');
    await submitDialog(tab, 'Grant', gift);
    await see(tab, 'Has access');
    expect(await isEntitled(ledger, 'stranger', 'pro')).toBe(true);
  });

  it('knows a payer whose subscription event was lost or failed', async () => {
    const ledger = await startLedger();
    const token = await tokenFor(ledger, 'acme');
    await ledger.deliver(
      payment(1, [recurring('pri_p')], { subscriptionId: 'sub_1', token }),
      update(1, 'frozen', { id: 'sub_2' }),
    );
    const tab = await signIn(ledger.projectors[0]);

    for (const path of [
      '/subscriptions/sub_1',
      '/access?id=ctm_1',
      '/access?id=acme',
      '/access?id=txn_1',
    ]) {
      expect([path, await verdictAt(tab, path)]).toEqual([path, 'Has paid, but has no access']);
      await see(tab, 'Reconciling needs an API key');
    }
    for (const path of ['/subscriptions/sub_2', '/access?id=ctm_2']) {
      expect(await verdictAt(tab, path)).toBe('No access');
      expect(await cardOf(tab, 'What is missing').innerText()).toMatch(/sub_2.*failed[^]*Replay/);
    }
  });

  it('stays short for an account with 120 subscriptions', async () => {
    const ledger = await startLedger();
    for (let n = 100; n < 220; n++) {
      const token = await tokenFor(ledger, 'big', `listing-${n}`);
      await ledger.send(paidWith(token, n, 'active', { id: `sub_${n}` }));
    }
    await ledger.settled();
    const { reason, causes } = (await ledger.api('GET', 'explanations/big')).body;
    expect([reason.length < 200, causes.length]).toEqual([true, 120]);
    expect(reason).toMatch(/; and 117 more\.$/);

    const tab = await signIn(ledger.projectors[0]);
    await tab.goto('/access?id=big');
    await see(tab, 'The first 50 of 120.');
    await tab.getByLabel('Only the resource').fill('listing-219 ');
    await press(tab, 'Show');
    await tab.waitForURL(/resource=/);
    expect(await cellsOf(tab, 'What your site gets')).toEqual([
      'pro',
      'listing-219',
      '1',
      'sub_219',
    ]);
  });
});
