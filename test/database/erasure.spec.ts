import { describe, expect, it } from '@jest/globals';
import { Reconcile } from '#projector/features/reconciliation/reconcile.command';
import { tokenFor } from '../support/accounts.js';
import { connect } from '../support/database.js';
import { bodyOf, erase, paid, withJane } from '../support/erasure.js';
import { update } from '../support/events.js';
import { CALLER, openLedger } from '../support/open-ledger.js';
import { startPaddle } from '../support/paddle.js';
import { draft, JANE, janesEvents, tablesWithJane } from '../support/personal-data.js';
import { minutesAgo } from '../support/time.js';

const NO_CUSTOMER = { customer_id: null, custom_data: JANE };
const created = () =>
  update(9, 'active', { id: 'sub_9', customerId: 'ctm_1', data: { transaction_id: 'txn_9' } });

const ledgerWithJane = async () => withJane(await openLedger());

describe('erase', () => {
  it('covers events that are still pending, with no projector running', async () => {
    const { ledger, events } = await withJane(await openLedger(), { isPending: true });
    expect(await erase(ledger)).toMatchObject({ events: events.length });
    expect(await tablesWithJane(ledger)).toEqual([]);
    expect(await ledger.subscription()).toMatchObject({ account_id: 'acct_1', is_entitled: true });
  });

  it.each([
    ['a draft before its payment', () => [draft('txn_9'), paid('txn_9')]],
    ['a draft after its payment', () => [paid('txn_9'), draft('txn_9')]],
    ['a draft before the subscription that names it', () => [draft('txn_9'), created()]],
    ['a draft after the subscription that names it', () => [created(), draft('txn_9')]],
    ['an update', () => [update(50, 'past_due', { customData: JANE })]],
    ['an update that lost its customer', () => [update(50, JANE.name, { data: NO_CUSTOMER })]],
  ])('redacts what arrives later: %s', async (_, later) => {
    const { ledger } = await ledgerWithJane();
    await erase(ledger);
    await ledger.deliver(...later());
    expect(await tablesWithJane(ledger)).toEqual([]);
    expect(await erase(ledger)).toMatchObject({ events: 0 });
  });

  it('is not undone by a reconciliation, which sees no drift in it', async () => {
    const held = { events: [], subscriptions: [] };
    const { settings } = await startPaddle(held);
    const { ledger } = await withJane(await openLedger({ settings }), { isPending: true });
    const reconcile = () => ledger.run(new Reconcile({}, CALLER));
    const latest = update(20, 'active', { customData: JANE });
    await ledger.send(latest);
    await erase(ledger);

    held.subscriptions = [latest.data];
    expect(await reconcile()).toMatchObject({ repaired: 0 });

    // Paddle holds an event that never came, and a cancellation that only a snapshot can bring.
    held.events = [{ ...update(25, 'past_due', { customData: JANE }), occurred_at: minutesAgo(9) }];
    held.subscriptions = [update(30, 'canceled', { customData: JANE }).data];
    expect(await reconcile()).toMatchObject({ repaired: 1 });
    expect(await ledger.stateOf(held.events[0])).toBe('applied');
    expect(await reconcile()).toMatchObject({ repaired: 0 });
    expect(await ledger.subscription()).toMatchObject({ status: 'canceled', account_id: 'acct_1' });
    expect(await tablesWithJane(ledger)).toEqual([]);
  });

  it('leaves the events of a customer who took the subscription over', async () => {
    const { ledger } = await ledgerWithJane();
    const moved = update(50, 'active', { customerId: 'ctm_10', customData: { name: 'Heir' } });
    await ledger.deliver(moved);
    await erase(ledger);
    expect(await bodyOf(ledger, moved)).toBe(JSON.stringify(moved));
    expect(await ledger.subscription()).toMatchObject({ custom_data: { name: 'Heir' } });
    expect(await tablesWithJane(ledger)).toEqual([]);
  });

  it('is the only change that the log allows', async () => {
    const { ledger } = await ledgerWithJane();
    await ledger.deliver(update(1, 'active', { id: 'sub_2' }));
    await erase(ledger);
    const columns = await ledger.sql(`SELECT column_name AS name FROM information_schema.columns
      WHERE table_schema = 'paddle' AND table_name = 'events' AND column_name <> 'body'`);
    for (const statement of [
      ...columns.map(({ name }) => `UPDATE paddle.events SET ${name} = ${name} WHERE false`),
      "UPDATE paddle.events SET body = '{}' WHERE entity_id = 'sub_1'",
      "UPDATE paddle.events SET body = '{}' WHERE entity_id = 'sub_2'",
      "UPDATE paddle.redactions SET body_sha256 = sha256('{}')",
      ...['events', 'redactions', 'erasures'].flatMap((table) => [
        `DELETE FROM paddle.${table}`,
        `TRUNCATE paddle.${table}`,
      ]),
    ]) {
      await expect(ledger.sql(statement)).rejects.toThrow('append-only');
    }
  });
});

it('scenario 53: redacts the log though the site locks the row, and names an account that holds the email', async () => {
  const ledger = await openLedger();
  await ledger.deliver(
    ...janesEvents(await tokenFor(ledger, `user:${JANE.email.toUpperCase()}`, 'shop')),
  );
  const site = await connect(ledger.url);
  await site('BEGIN; SELECT FROM paddle.subscriptions FOR UPDATE');

  expect(await erase(ledger)).toMatchObject({
    unredacted: 0,
    set_aside: ['sub_1'],
    telling_accounts: [`user:${JANE.email.toUpperCase()}`],
  });
  expect(await tablesWithJane(ledger)).not.toContain('events');
  expect(await tablesWithJane(ledger)).not.toContain('admin_actions');
});
