import { describe, expect, it } from '@jest/globals';
import { Webhooks } from '@paddle/paddle-node-sdk';
import * as payloads from './payloads.js';

const items = [{ priceId: 'pri_a' }, { priceId: 'pri_b', quantity: 3 }];
const wrap = (eventType, data) =>
  payloads.envelope({ eventId: 'evt_1', eventType, occurredAt: '2025-01-01T00:00:01Z', data });

describe('payloads', () => {
  it.each([
    ['subscription.updated', payloads.subscription({ id: 'sub_17', items })],
    ['subscription.canceled', payloads.subscription({ id: 'sub_17', status: 'canceled' })],
    ['transaction.completed', payloads.transaction({ id: 'txn_17', items })],
    ['adjustment.created', payloads.adjustment({ id: 'adj_17' })],
    ['address.created', payloads.address({ id: 'add_17' })],
    ['business.created', payloads.business({ id: 'biz_17' })],
  ])("makes a %s that Paddle's SDK reads", (type, data) => {
    expect(Webhooks.fromJson(wrap(type, data)).data).toMatchObject({
      id: data.id,
      customerId: 'ctm_17',
    });
  });

  it('gives a transaction both lists of items, with tax on each line', () => {
    const deal = { priceId: 'pri_deal', amount: 1000, quantity: 2, isOneTime: true };
    expect(payloads.transaction({ id: 'txn_7', items: [items[0], deal] })).toMatchObject({
      items: [
        { price: { id: 'pri_a', billing_cycle: { interval: 'month' } } },
        { price: { id: 'pri_deal', billing_cycle: null }, quantity: 2 },
      ],
      details: {
        totals: { subtotal: '4900', tax: '490', total: '5390' },
        line_items: [
          { id: 'txnitm_70', price_id: 'pri_a', totals: { total: '3190' } },
          { id: 'txnitm_71', price_id: 'pri_deal', totals: { tax: '200', total: '2200' } },
        ],
      },
    });
  });

  it('charges nothing for a line that is discounted in full', () => {
    const free = [{ priceId: 'pri_deal', amount: 1000, discount: 1000 }];
    expect(payloads.transaction({ id: 'txn_7', items: free })).toMatchObject({
      details: { totals: { subtotal: '1000', discount: '1000', total: '0' } },
      payments: [],
    });
  });

  it('adjusts the whole of a default transaction by default', () => {
    expect(payloads.adjustment({ id: 'adj_7' })).toMatchObject({
      type: 'full',
      transaction_id: 'txn_7',
      items: [{ item_id: 'txnitm_70', type: 'full', amount: '3190' }],
    });
  });

  it.each([
    ['refund', 'partial', { subtotal: '100', tax: '10', total: '110' }],
    ['refund', 'tax', { subtotal: '0', tax: '110', total: '110' }],
    ['chargeback_reverse', 'full', { subtotal: '-100', tax: '-10', total: '-110' }],
  ])('splits the amount of a %s whose item is %s', (action, type, totals) => {
    const item = { itemId: 'txnitm_71', type, amount: 110 };
    expect(payloads.adjustment({ id: 'adj_7', action, items: [item] })).toMatchObject({
      type: 'partial',
      items: [{ item_id: 'txnitm_71', type, amount: totals.total, totals }],
      totals,
    });
  });

  it('names a customer after its id', () => {
    const event = Webhooks.fromJson(wrap('customer.created', payloads.customer({ id: 'ctm_17' })));
    expect(event.data).toMatchObject({ name: 'Customer 17', email: 'customer17@example.com' });
  });

  it('makes a two-item subscription event as large as a real one', () => {
    const event = wrap('subscription.updated', payloads.subscription({ id: 'sub_17', items }));
    expect(Math.round(JSON.stringify(event).length / 1000)).toBe(4);
  });

  it.each(['paused', 'canceled'])('gives a %s subscription no period', (status) => {
    const updatedAt = '2025-02-03T04:05:06Z';
    expect(payloads.subscription({ id: 'sub_17', status, updatedAt })).toMatchObject({
      current_billing_period: null,
      next_billed_at: null,
      [`${status}_at`]: updatedAt,
    });
  });
});
