import {
  type AccessSource,
  type Account,
  accountOf,
  sourceIdOf,
  sumOfQuantities,
  type Transition,
  transitionsOf,
} from '#domain/access/source';
import type { DerivedTable } from '../engine/derived-table.js';

/** A row of `paddle.account_plans`: one plan that a paid source gives an account. */
export interface AccountPlan extends Account {
  /** The entity that gives it, which may be a transaction too. */
  subscription_id: string;
  /** Empty for a source that is entitled and has no plan. */
  plan: string;
  quantity: number;
}

/** The table behind `is_entitled` and `entitlements`, laid out for one index probe. */
export const ACCOUNT_PLANS: DerivedTable<AccountPlan> = {
  name: 'account_plans',
  key: ['subscription_id', 'plan'],
  columns: {
    subscription_id: 'text',
    plan: 'text',
    account_id: 'text',
    resource: 'text',
    quantity: 'bigint',
  },
  recall: ['subscription_id', 'plan', 'account_id', 'resource', 'quantity'],
};

/** The rows that one entity's sources give. They all have one holder. */
export function accountPlansOf(sources: readonly AccessSource[]): AccountPlan[] {
  const giving = sources.filter((source) => source.is_entitled);
  const account = giving[0] && accountOf(giving[0]);
  if (!account) return [];
  const plans = Object.entries(sumOfQuantities(giving));
  if (plans.length === 0) plans.push(['', 0]);
  const subscription_id = sourceIdOf(giving[0]!);
  return plans.map(([plan, quantity]) => ({ subscription_id, plan, quantity, ...account }));
}

/**
 * The transitions of one entity's sources. If its rows here do not follow from its own, which takes
 * an edit by hand, the site's two ways of asking differ, and each account's reading is added.
 */
export function readingsOf(
  before: readonly AccessSource[],
  rows: readonly AccountPlan[],
  after: readonly AccessSource[],
): Transition[] {
  const transitions = transitionsOf(before, after);
  if (linesOf(rows) === linesOf(accountPlansOf(before))) return transitions;

  const known = after[0] ??
    before[0] ?? {
      subscription_id: rows[0]?.subscription_id,
      account_id: null,
      resource: null,
      current_period_end: null,
    };
  const is_entitled = after.some((source) => source.is_entitled);
  const due = { ...known, is_entitled, quantities: sumOfQuantities(after) };
  const accounts = new Map(
    rows.map((row) => [JSON.stringify([row.account_id, row.resource]), row]),
  );
  const readings = [...accounts.values()].map(({ account_id, resource }): AccessSource => {
    const theirs = rows.filter(
      (row) => row.account_id === account_id && row.resource === resource && row.plan,
    );
    const quantities = Object.fromEntries(theirs.map(({ plan, quantity }) => [plan, quantity]));
    return { ...due, account_id, resource, is_entitled: true, quantities };
  });
  if (rows.length === 0 && due.account_id !== null)
    readings.push({ ...due, is_entitled: false, quantities: {} });
  return [
    ...transitions,
    ...readings.map((reading) => ({ before: reading, after: after[0] ? due : null })),
  ];
}

function linesOf(rows: readonly AccountPlan[]): string {
  return rows
    .map((row) => JSON.stringify([row.account_id, row.resource, row.plan, row.quantity]))
    .sort()
    .join();
}
