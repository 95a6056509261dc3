import type { Offer } from '#simulator/offer';
import type { Access } from './follower.js';
import type { Account, Seller } from './seller.js';

/** What the admin has done. */
export interface Decisions {
  offer: Offer;
  erased: ReadonlySet<string>;
}

/** The columns that tell each relation's rows apart. */
export const KEYS = {
  subscriptions: ['subscription_id'],
  transactions: ['transaction_id'],
  purchases: ['transaction_id', 'price_id'],
  customers: ['customer_id'],
  entitlements: ['account_id', 'resource', 'plan'],
  customer_access: ['customer_id'],
  changes: ['subscription_id', 'transaction_id', 'price_id'],
};
export type Relation = keyof typeof KEYS;

/** The simulator's truth, as the rows of each relation. `changes` has each source's last row. */
export function expectedRows(
  { simulation, accounts }: Seller,
  { offer, erased }: Decisions,
): Record<Relation, object[]> {
  const owned = <Row extends { ledger_token: string | null }>(
    rows: Iterable<Row>,
  ): (Omit<Row, 'ledger_token'> & Account)[] =>
    [...rows].map(({ ledger_token, ...row }) => ({
      ...row,
      ...(accounts.get(ledger_token ?? '') ?? { account_id: null, resource: null }),
    }));
  const sources = owned(simulation.accessTruth(offer));
  return {
    subscriptions: [...simulation.truth(offer.catalog, offer.ignored)],
    transactions: owned(simulation.transactionTruth()),
    purchases: owned(simulation.purchaseTruth(offer.catalog)),
    customers: [...simulation.customerTruth()].map((row) =>
      erased.has(row.customer_id) ? { ...row, email: null, name: null } : row,
    ),
    entitlements: entitlements(sources),
    customer_access: customerAccess(sources),
    changes: sources,
  };
}

function entitlements(sources: readonly Access[]): object[] {
  const rows = new Map<string, Account & { plan: string; quantity: number }>();
  for (const { account_id, resource, quantities } of sources) {
    if (account_id === null) continue;
    for (const [plan, more] of Object.entries(quantities)) {
      const key = `${account_id} ${resource} ${plan}`;
      rows.set(key, {
        account_id,
        resource,
        plan,
        quantity: (rows.get(key)?.quantity ?? 0) + more,
      });
    }
  }
  return [...rows.values()];
}

function customerAccess(sources: readonly Access[]): object[] {
  const rows = new Map<string, { customer_id: string; is_entitled: boolean; plans: string[] }>();
  for (const { customer_id, ...source } of sources) {
    const { is_entitled = false, plans = [] } = rows.get(customer_id) ?? {};
    rows.set(customer_id, {
      customer_id,
      is_entitled: is_entitled || source.is_entitled,
      plans: [...new Set([...plans, ...Object.keys(source.quantities)])].sort(),
    });
  }
  return [...rows.values()];
}
