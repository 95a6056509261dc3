import { adjustment, envelope, subscription, transaction } from '#simulator/payloads';

let sequence = 0;

/** The time of "second 5" is `t(5)`: so many seconds after the start of 2026. */
export const t = (seconds) =>
  new Date(Date.UTC(2026, 0, 1, 0, 0, seconds)).toISOString().replace('Z', '000Z');

/** An event of any type. */
export function event(eventType, at, data, eventId = `evt_${String(++sequence).padStart(8, '0')}`) {
  return envelope({ eventId, eventType, occurredAt: typeof at === 'number' ? t(at) : at, data });
}

/**
 * A subscription event at second `at`. By default it is of `sub_1`, whose customer is `ctm_1`,
 * on `pri_p`, in a period that is far from over. `data` overrides Paddle's fields as they are.
 */
export function update(at, status = 'active', options = {}) {
  const { id = 'sub_1', prices = ['pri_p'], eventId, type, data, ...rest } = options;
  const entity = subscription({
    id,
    status,
    items: prices.map((priceId) => ({ priceId, productId: priceId.replace('pri_', 'pro_') })),
    updatedAt: typeof at === 'number' ? t(at) : at,
    periodEnd: '2100-01-01T00:00:00Z',
    ...rest,
  });
  return event(type ?? 'subscription.updated', at, { ...entity, ...data }, eventId);
}

/** A line of a payment. It comes to 3,190 a unit, with tax. */
export const recurring = (priceId, options = {}) => ({
  priceId,
  productId: priceId.replace('pri_', 'pro_'),
  ...options,
});
export const oneTime = (priceId, options = {}) =>
  recurring(priceId, { isOneTime: true, ...options });

/** A transaction event at second `at`. By default it completes `txn_1`, of `ctm_1`. */
export function payment(at, items, { status = 'completed', token, ...options } = {}) {
  const customData = token ? { ledger_token: token } : null;
  const entity = transaction({
    id: 'txn_1',
    status,
    items,
    customData,
    updatedAt: t(at),
    ...options,
  });
  return event(`transaction.${status === 'draft' ? 'created' : status}`, at, entity);
}

/** An adjustment event at second `at`. By default it refunds all of `txn_1`, of `sub_1`. */
export function adjusted(at, id, options = {}) {
  const about = { subscriptionId: 'sub_1', transactionId: 'txn_1' };
  return event(
    'adjustment.updated',
    at,
    adjustment({ id, ...about, updatedAt: t(at), ...options }),
  );
}

export function permutations(list) {
  if (list.length <= 1) return [list];
  return list.flatMap((head, index) =>
    permutations(list.toSpliced(index, 1)).map((rest) => [head, ...rest]),
  );
}
