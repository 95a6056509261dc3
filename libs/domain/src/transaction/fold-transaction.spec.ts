import { describe, expect, it } from '@jest/globals';
import { lineId } from '#simulator/payloads';
import {
  adjusted,
  oneTime,
  payment,
  permutations,
  recurring,
} from '../../../../test/support/events.js';
import { catalogOf, foldPayloads } from '../../../../test/support/fold.js';

const [ADA, BOB] = ['a', 'b'].map((digit) => `plt_${digit.repeat(32)}`);
const holder = (account_id) => ({ account_id, resource: null });
const RECORDS = {
  catalog: catalogOf({ pri_life: 'life', pri_more: 'more', pro_fee: 'pro', pro_gift: null }),
  tokens: new Map([
    [ADA, holder('ada')],
    [BOB, holder('bob')],
  ]),
};
const LIFE = [oneTime('pri_life')];
const BOTH = [oneTime('pri_life'), oneTime('pri_more')];

function fold(payloads, { adjustments = [], subscriptions = [], links = [] } = {}) {
  return foldPayloads(
    payloads,
    { ...RECORDS, links: new Map(links) },
    {
      subscriptions: new Map(subscriptions),
      adjustments: adjustments.map((one) => foldPayloads([one]).state),
    },
  );
}
const granted = (...args) =>
  fold(...args).state?.purchases.flatMap(({ quantities }) => Object.keys(quantities));
const statesOf = ({ outcomes }) => outcomes.map(({ state }) => state);

describe('a purchase', () => {
  it.each([
    ['draft', undefined],
    ['ready', undefined],
    ['billed', []],
    ['past_due', []],
    ['canceled', []],
    ['paid', ['life']],
    ['completed', ['life']],
  ])('of a %s transaction grants %p', (status, plans) => {
    expect(granted([payment(1, LIFE, { status })])).toEqual(plans);
  });

  it('counts once any version is paid, whichever clock is ahead', () => {
    for (const [first, second, third] of permutations(['ready', 'billed', 'paid'])) {
      const events = [first, second, third].map((status, at) => payment(at, LIFE, { status }));
      expect(granted(events)).toEqual(['life']);
    }
  });

  it('counts at a total of zero, but not at a quantity of zero', () => {
    expect(granted([payment(1, [oneTime('pri_life', { amount: 0 })])])).toEqual(['life']);
    expect(fold([payment(1, [oneTime('pri_life', { quantity: 0 })])]).state.purchases).toEqual([]);
  });

  it('is no recurring line, and none whose billing cycle is missing', () => {
    const redacted = payment(1, LIFE);
    delete redacted.data.items[0].price.billing_cycle;
    for (const paid of [redacted, payment(1, [recurring('pri_life')])]) {
      expect(fold([paid]).state.purchases).toEqual([]);
    }
  });

  it("gets no plan from its product's mapping, and is ignored with its product", () => {
    const [fee, gift] = ['pri_fee', 'pri_gift'].map((price) =>
      fold([payment(1, [oneTime(price)])]),
    );
    expect(fee.state.purchases).toMatchObject([{ plan: null, is_ignored: false, quantities: {} }]);
    expect(gift.state.purchases).toMatchObject([{ plan: null, is_ignored: true, quantities: {} }]);
    expect([fee, gift].flatMap(statesOf)).toEqual(['unmapped', 'applied']);
  });

  it('outlives an unreadable version, which grants nothing', () => {
    const broken = payment(2, BOTH);
    broken.data.items[1].quantity = 'many';
    const folded = fold([payment(1, LIFE, { status: 'paid' }), broken]);
    expect(folded.state.purchases).toMatchObject([{ plan: 'life' }]);
    expect(statesOf(folded)).toEqual(['applied', 'failed']);
    expect(folded.flags).toMatchObject([{ kind: 'failed_event' }]);
  });
});

describe('its account', () => {
  const ofSubscription = [payment(1, LIFE, { token: ADA, subscriptionId: 'sub_1' })];
  const known = [['sub_1', holder('sue')]];

  it.each([
    ['a link', { links: [['txn_1', holder('lin')]], subscriptions: known }, 'lin'],
    ['a known subscription', { subscriptions: known }, 'sue'],
    ['a known subscription with no account', { subscriptions: [['sub_1', null]] }, null],
    ['the token, while the subscription is unknown', {}, 'ada'],
  ])('comes from %s', (_, context, account_id) => {
    expect(fold(ofSubscription, context).state.purchases).toMatchObject([{ account_id }]);
  });

  it('is that of the first token on a paid version', () => {
    const tokens = { ready: BOB, paid: ADA, completed: BOB };
    const events = Object.entries(tokens).map(([status, token], at) =>
      payment(at, LIFE, { status, token }),
    );
    expect(fold(events).state.transaction.account_id).toBe('ada');
  });
});

describe('money going back', () => {
  const first = (type, amount) => ({ items: [{ itemId: lineId('txn_1', 0), type, amount }] });
  const [chargeback, warning] = [{ action: 'chargeback' }, { action: 'chargeback_warning' }];

  it.each([
    ['a full refund', [{}], []],
    ['a chargeback', [chargeback], []],
    ['a warning', [warning], []],
    ['one whole line', [first('full')], ['more']],
    ['parts that sum to a line', [first('partial', 3000), first('partial', 190)], ['more']],
    ['parts that fall short', [first('partial', 3000), first('partial', 189)], ['life', 'more']],
    ['the tax, then the rest', [first('tax', 290), first('partial', 2900)], ['more']],
    ['the tax alone', [first('tax', 3190)], ['life', 'more']],
    ['a credit', [{ action: 'credit' }], ['life', 'more']],
    ['a refund that is pending', [{ status: 'pending_approval' }], ['life', 'more']],
    ['a chargeback marked reversed', [{ ...chargeback, status: 'reversed' }], ['life', 'more']],
    [
      'a chargeback and its reversal',
      [chargeback, { action: 'chargeback_reverse' }],
      ['life', 'more'],
    ],
    [
      'a reversed warning, then a chargeback',
      [warning, { action: 'chargeback_warning_reverse' }, chargeback],
      [],
    ],
    [
      'a second chargeback after a reversal',
      [{ ...chargeback, status: 'reversed' }, { action: 'chargeback_reverse' }, chargeback],
      [],
    ],
  ])('by %s leaves the right plans', (_, options, plans) => {
    const adjustments = options.map((each, n) => adjusted(n, `adj_${n}`, each));
    expect(granted([payment(9, BOTH)], { adjustments })).toEqual(plans);
  });

  it('ends a line of zero only in full', () => {
    const free = [payment(1, [oneTime('pri_life', { amount: 0 })])];
    const after = (type) => granted(free, { adjustments: [adjusted(2, 'adj_1', first(type, 0))] });
    expect([after('partial'), after('full')]).toEqual([['life'], []]);
  });

  it('counts once for a warning and the chargeback that follows it', () => {
    const adjustments = [adjusted(2, 'adj_1', warning), adjusted(3, 'adj_2', chargeback)];
    expect(fold([payment(1, LIFE)], { adjustments }).state.transaction).toMatchObject({
      total: 3190,
      refunded: 3190,
    });
  });
});
