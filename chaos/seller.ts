import type { Sql } from '#infra/database/connection';
import type { SimulationOptions } from '#simulator/history/history';
import { Simulation } from '#simulator/simulation';

export interface Account {
  account_id: string | null;
  resource: string | null;
}

export interface Seller {
  simulation: Simulation;
  /** By checkout token. */
  accounts: ReadonlyMap<string, Account>;
}

/** Every tenth buyer has no token. The rest share accounts, so that their quantities add up. */
const ISSUE_TOKENS = `
  SELECT account_id, resource,
         CASE WHEN n % 10 <> 3 THEN paddle.checkout_token(account_id, resource) END AS token
  FROM generate_series(0, 2 * $1::integer - 1) AS n, LATERAL (
    SELECT 'account-' || n % $1 / 2 AS account_id, CASE WHEN n % 3 = 0 THEN 'shop' END AS resource
  ) buyer ORDER BY n`;

/** A seller of everything, whose buyers carry tokens that this database issued. */
export async function simulateSeller(sql: Sql, options: SimulationOptions): Promise<Seller> {
  const buyers = await sql.query<Account & { token: string | null }>(ISSUE_TOKENS, [
    options.subscriptions,
  ]);
  const tokenFor = (number: number): string | undefined => buyers[number]?.token ?? undefined;
  return {
    simulation: new Simulation({ ...options, mix: 'everything', tokenFor }),
    accounts: new Map(buyers.flatMap(({ token, ...account }) => (token ? [[token, account]] : []))),
  };
}
