import { describe, expect, it } from '@jest/globals';
import { permutations, t, update } from '../../../test/support/events.js';
import { readEnvelope } from './envelope.js';
import { readFacts } from './event.js';
import { fold } from './fold.js';

const RECORDS = {
  environment: 'production',
  catalog: new Map(Object.entries({ pri_p: 'pro', pri_q: 'addon', pro_custom: 'pro' })),
  tokens: new Map(['a', 'b'].map((id) => [`token_${id}`, { account_id: id, resource: null }])),
  links: new Map(),
};

/** Folds these events in every order, checks that the order is irrelevant, and gives the result. */
function given(payloads, records = {}) {
  const events = payloads.map(({ source = 'webhook', ...payload }) => {
    const body = JSON.stringify(payload);
    return {
      ...readEnvelope(Buffer.from(body)),
      source,
      facts: readFacts(payload.event_type, source, body),
    };
  });
  const [first, ...others] = permutations(events).map((order) =>
    fold(order, { ...RECORDS, ...records }),
  );
  for (const other of others) expect(other).toEqual(first);
  return { ...first, states: first.steps.map(({ state }) => state) };
}

const version = (seconds) => ({ updatedAt: t(seconds) });
const snapshot = (fetchedAt, status, updatedAt) => ({
  ...update(fetchedAt, status, version(updatedAt)),
  source: 'snapshot',
});

describe('order', () => {
  it('breaks a tie by updated_at, then by event_id', () => {
    expect(
      given([update(5, 'paused', version(2)), update(5, 'active', version(1))]).subscription.status,
    ).toBe('paused');
    expect(given([update(5, 'active'), update(5, 'paused')]).subscription.status).toBe('paused');
  });

  it('does not revive a cancellation with an older version that occurred later', () => {
    const { subscription, states } = given([
      update(5, 'canceled', version(4)),
      update(6, 'active', version(3)),
    ]);
    expect(subscription.status).toBe('canceled');
    expect(states).toEqual(['applied', 'ignored']);
  });

  it('puts a snapshot after the events that it has seen, whenever it was fetched', () => {
    expect(
      given([update(1), snapshot(99, 'active', 1), update(2, 'paused')]).subscription.status,
    ).toBe('paused');
    expect(
      given([update(50, 'active', version(1)), snapshot(9, 'paused', 2)]).subscription.status,
    ).toBe('paused');
    expect(given([snapshot(8, 'active', 1), snapshot(9, 'paused', 1)]).subscription.status).toBe(
      'paused',
    );
  });
});

describe('plans', () => {
  it("fall back to the product, and sum their items' quantities", () => {
    const items = [
      { priceId: 'pri_once', productId: 'pro_custom', quantity: 2 },
      { priceId: 'pri_p', quantity: 3 },
    ];
    expect(given([update(1, 'active', { items })]).subscription.quantities).toEqual({ pro: 5 });
  });

  it('are held at their last quantity for as long as any item is unmapped', () => {
    const history = [
      update(1, 'active', { items: [{ priceId: 'pri_p', quantity: 7 }] }),
      update(2, 'active', { prices: ['pri_x', 'pri_q'] }),
      update(3, 'active', { prices: ['pri_y'] }),
    ];
    expect(given(history).subscription).toMatchObject({
      plans: [],
      held_plans: ['addon', 'pro'],
      quantities: { pro: 7, addon: 1 },
    });
    expect(
      given([...history, update(4, 'active', { prices: ['pri_q'] })]).subscription.held_plans,
    ).toEqual([]);
  });
});

describe('an unreadable event', () => {
  it.each([{ items: [] }, { items: [{}] }, { customer_id: null }, { next_billed_at: 'soon' }])(
    'with %j leaves the last good state',
    (data) => {
      const { subscription, states, flags } = given([
        update(1, 'trialing'),
        update(2, 'active', { data }),
      ]);
      expect(subscription.status).toBe('trialing');
      expect(states).toEqual(['applied', 'failed']);
      expect(flags).toMatchObject([{ kind: 'failed_event' }]);
    },
  );

  it.each(['paused', 'canceled'])('still ends access when it says %s', (status) => {
    const { subscription, states } = given([
      update(1),
      update(2, status, { data: { items: 7, customer_id: 7 } }),
    ]);
    expect(subscription).toMatchObject({
      status,
      is_entitled: false,
      customer_id: 'ctm_1',
      plans: ['pro'],
    });
    expect(states).toEqual(['applied', 'failed']);
  });
});

describe('the account', () => {
  const history = ['forged', 'token_a', 'token_b'].map((ledger_token, at) =>
    update(at, 'active', { customData: { ledger_token } }),
  );

  it('is that of the first valid token, and the others are flagged', () => {
    const { subscription, flags } = given(history);
    expect(subscription.account_id).toBe('a');
    expect(flags.map(({ kind }) => kind)).toEqual(['link_conflict', 'invalid_token']);
  });

  it.each([{ account_id: 'c', resource: 'r' }, null])('is %j if an admin says so', (link) => {
    const { subscription, flags } = given(history, { links: new Map([['sub_1', link]]) });
    expect(subscription).toMatchObject(link ?? { account_id: null });
    expect(flags).toEqual([]);
  });
});
