import { type AccessSource, type Account, sourceIdOf } from '#domain/access/source';
import type { DerivedTable } from '../engine/derived-table.js';

/** A row of `paddle.account_plans`: one plan that a paid source gives an account. */
export interface AccountPlan extends Account {
  /** The entity that gives it. */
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

export function accountPlansOf(source: AccessSource | null): AccountPlan[] {
  if (!source?.is_entitled || source.account_id === null) return [];
  const { account_id, resource } = source;
  const plans = Object.entries(source.quantities);
  if (plans.length === 0) plans.push(['', 0]);
  const subscription_id = sourceIdOf(source);
  return plans.map(([plan, quantity]) => ({
    subscription_id,
    plan,
    account_id,
    resource,
    quantity,
  }));
}

/**
 * What each account reads of a source in these rows, if they do not follow from the source's own.
 * That takes an edit by hand, and then the site's two ways of asking give different answers.
 */
export function divergentReadings(
  rows: readonly AccountPlan[],
  own: AccessSource | null,
  wanted: AccessSource | null,
): AccessSource[] {
  const lineOf = (row: AccountPlan): string =>
    JSON.stringify([row.account_id, row.resource, row.plan, row.quantity]);
  const linesOf = (all: readonly AccountPlan[]): string => all.map(lineOf).sort().join();
  if (linesOf(rows) === linesOf(accountPlansOf(own))) return [];

  const base = wanted ??
    own ?? {
      subscription_id: rows[0]?.subscription_id,
      account_id: null,
      resource: null,
      current_period_end: null,
    };
  if (rows.length === 0)
    return base.account_id === null ? [] : [{ ...base, is_entitled: false, quantities: {} }];
  const holders = new Map(rows.map((row) => [JSON.stringify([row.account_id, row.resource]), row]));
  return [...holders.values()].map(({ account_id, resource }) => {
    const theirs = rows.filter(
      (row) => row.account_id === account_id && row.resource === resource && row.plan,
    );
    const quantities = Object.fromEntries(theirs.map(({ plan, quantity }) => [plan, quantity]));
    return { ...base, account_id, resource, is_entitled: true, quantities };
  });
}
