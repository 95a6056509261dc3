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
