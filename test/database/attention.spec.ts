import { describe, expect, it } from '@jest/globals';
import { ATTENTION_KINDS } from '#projector/features/attention/attention-item';
import { Dismiss } from '#projector/features/attention/dismiss.command';
import { Reproject } from '#projector/features/replay/reproject.command';
import { adjustment } from '#simulator/payloads';
import { paidWith, tokenFor } from '../support/accounts.js';
import { event, t, update } from '../support/events.js';
import { CALLER, openLedger } from '../support/open-ledger.js';

const adjusted = (at, id, options = {}) =>
  event(
    'adjustment.updated',
    at,
    adjustment({
      id,
      subscriptionId: 'sub_1',
      transactionId: 'txn_1',
      updatedAt: t(at),
      ...options,
    }),
  );
const dismiss = (kind, subject) => new Dismiss({ kind, subject, note: 'Seen' }, CALLER);

describe('money going back', () => {
  it('is flagged once approved, in any order, and revokes nothing', async () => {
    const ledger = await openLedger();
    const pending = { status: 'pending_approval' };
    await ledger.deliver(
      update(1),
      adjusted(2, 'adj_waits', pending),
      adjusted(2, 'adj_rejected', { status: 'rejected' }),
      adjusted(2, 'adj_credit', { action: 'credit' }),
      adjusted(3, 'adj_1'),
      adjusted(2, 'adj_1', pending),
    );
    expect(await ledger.sql('SELECT * FROM paddle.attention')).toMatchObject([
      { kind: 'refund', subject: 'adj_1', subscription_id: 'sub_1' },
    ]);
    expect(await ledger.subscription()).toMatchObject({ is_entitled: true });
  });

  it('finds its subscription through the payment', async () => {
    const ledger = await openLedger();
    await ledger.deliver(
      adjusted(2, 'adj_1', { subscriptionId: null }),
      event('transaction.completed', 1, { id: 'txn_1', subscription_id: 'sub_7' }),
    );
    expect(await ledger.sql('SELECT subscription_id FROM paddle.attention')).toEqual([
      { subscription_id: 'sub_7' },
    ]);
  });

  it.each([
    ['an adjustment of its own', adjusted(3, 'adj_r', { action: 'chargeback_reverse' })],
    ['a new status', adjusted(3, 'adj_1', { action: 'chargeback', status: 'reversed' })],
  ])('is cleared by a reversal that comes as %s, and no other is', async (_, reversal) => {
    const ledger = await openLedger();
    const action = 'chargeback';
    await ledger.deliver(
      adjusted(2, 'adj_1', { action }),
      adjusted(2, 'adj_2', { action, transactionId: 'txn_2' }),
    );
    expect(await ledger.attention()).toEqual(['chargeback adj_1', 'chargeback adj_2']);
    await ledger.deliver(reversal, adjusted(4, 'adj_3', { action }));
    expect(await ledger.attention()).toEqual(['chargeback adj_2', 'chargeback adj_3']);
  });
});

describe('a dismissal', () => {
  it('works on every kind, and survives reprojection', async () => {
    const ledger = await openLedger();
    await ledger.deliver(
      paidWith(await tokenFor(ledger, 'acme'), 1, 'active', { prices: ['pri_x'] }),
      paidWith(await tokenFor(ledger, 'rival'), 2, 'active', { prices: ['pri_x'] }),
      update(3, 'active', { data: { status: 'frozen' } }),
      paidWith('plt_forged', 1, 'active', { id: 'sub_2', periodEnd: t(9) }),
      adjusted(4, 'adj_1'),
      adjusted(4, 'adj_2', { action: 'chargeback' }),
    );
    const items = await ledger.sql('SELECT kind, subject FROM paddle.attention');
    expect(items.map((item) => item.kind).sort()).toEqual([...ATTENTION_KINDS].sort());

    for (const { kind, subject } of items) await ledger.run(dismiss(kind, subject));
    await ledger.sql('TRUNCATE paddle.flags, paddle.subscriptions, paddle.adjustments');
    await ledger.run(new Reproject({}, CALLER));
    expect(await ledger.sql('SELECT FROM paddle.concerns')).toHaveLength(items.length);
    expect(await ledger.attention()).toEqual([]);
  });

  it('lasts until something new happens, which a duplicate is not', async () => {
    const ledger = await openLedger();
    const first = update(1, 'active', { prices: ['pri_x'] });
    await ledger.deliver(first);
    await ledger.run(dismiss('unmapped_price', 'pri_x'));
    await ledger.deliver(first);
    expect(await ledger.attention()).toEqual([]);
    await ledger.deliver(update(2, 'active', { id: 'sub_2', prices: ['pri_x'] }));
    expect(await ledger.attention()).toEqual(['unmapped_price pri_x']);
  });

  it('is refused for what is not on the list', async () => {
    const ledger = await openLedger();
    await expect(ledger.run(dismiss('refund', 'adj_1'))).rejects.toMatchObject({
      grounds: { code: 'not_listed' },
    });
    await ledger.deliver(adjusted(1, 'adj_1'));
    expect(await ledger.attention()).toEqual(['refund adj_1']);
  });
});
