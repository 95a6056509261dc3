import { isDeepStrictEqual } from 'node:util';
import type { Sql } from '#infra/database/connection';
import type { TrueRow } from '#simulator/truth';
import type { Standing } from './follower.js';

type Keyed = ReadonlyMap<string, object>;

/** How many subscriptions, customers and accounts are not as they should be. */
export interface Differences {
  subscriptions: number;
  customers: number;
  accounts: number;
  followed: number;
}

/** Each subscription is bought by an account of its own, whose id is the subscription's. */
export async function compareWithTruth(
  sql: Sql,
  truth: readonly TrueRow[],
  followed: ReadonlyMap<string, Standing>,
): Promise<Differences> {
  const stored = async (select: string): Promise<Keyed> => {
    const rows = await sql.query<{ key: string }>(select);
    return new Map(rows.map(({ key, ...row }) => [key, row]));
  };
  const expected = (rows: readonly TrueRow[], shape: (row: TrueRow) => object): Keyed =>
    new Map(rows.map((row) => [row.subscription_id, shape(row)]));

  const subscriptions = await stored(`
    SELECT subscription_id AS key, subscription_id, customer_id, status, is_entitled, plans,
           held_plans, scheduled_change_action, custom_data,
           ${['current_period_start', 'current_period_end', 'scheduled_change_at'].map(inMs).join()}
    FROM paddle.subscriptions`);
  const customers = await stored(
    'SELECT customer_id AS key, is_entitled, plans FROM paddle.customer_access',
  );
  const accounts = await stored(`
    SELECT account_id AS key, array_agg(plan ORDER BY plan) AS plans
    FROM paddle.entitlements GROUP BY account_id`);

  const withPlans = truth.filter((row) => granted(row).length > 0);
  return {
    subscriptions: differing(subscriptions, expected(truth, withTimesInMs)),
    customers: differing(customers, customerAccess(truth)),
    accounts: differing(
      accounts,
      expected(withPlans, (row) => ({ plans: granted(row) })),
    ),
    followed: differing(
      followed,
      expected(truth, (row) => ({
        status: row.status,
        is_entitled: row.is_entitled,
        plans: granted(row),
      })),
    ),
  };
}

const inMs = (column: string): string =>
  `(extract(epoch FROM ${column}) * 1000)::bigint AS ${column}`;

function withTimesInMs(row: TrueRow): object {
  const entries = Object.entries(row) as [string, unknown][];
  return Object.fromEntries(
    entries.map(([column, value]) => [column, value instanceof Date ? value.getTime() : value]),
  );
}

function granted({ is_entitled, plans, held_plans }: TrueRow): string[] {
  return is_entitled ? [...plans, ...held_plans].sort() : [];
}

function customerAccess(truth: readonly TrueRow[]): Keyed {
  const access = new Map<string, Omit<Standing, 'status'>>();
  for (const row of truth) {
    const { is_entitled = false, plans = [] } = access.get(row.customer_id) ?? {};
    access.set(row.customer_id, {
      is_entitled: is_entitled || row.is_entitled,
      plans: [...new Set([...plans, ...granted(row)])].sort(),
    });
  }
  return access;
}

function differing(actual: Keyed, expected: Keyed): number {
  const keys = new Set([...actual.keys(), ...expected.keys()]);
  return [...keys].filter((key) => !isDeepStrictEqual(actual.get(key), expected.get(key))).length;
}
