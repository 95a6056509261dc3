import type { Sql } from '#infra/database/connection';
import { Field, Is, TEXT_OR_NULL, TEXTS } from '../../operation/shapes.js';
import type { Step } from './step.js';

export class Simulated {
  @Field(TEXT_OR_NULL) subscription_id!: string | null;
  /** The transaction that the step made, changed or refunded. */
  @Field(TEXT_OR_NULL) transaction_id!: string | null;
  @Field(Is.text) customer_id!: string;
  @Field(TEXT_OR_NULL) account_id!: string | null;
  /** The subscription's status, or else the transaction's. */
  @Field(TEXT_OR_NULL) status!: string | null;
  /** Every plan that the account has now, from any source. */
  @Field(TEXTS) plans!: string[];
  /** The price that was mapped to the plan just now, since the seller has no catalog yet. */
  @Field(TEXT_OR_NULL) stand_in_price_id!: string | null;
}

type Reading = Pick<Simulated, 'account_id' | 'status' | 'plans'>;

/** What the site reads after the step. */
export async function readResult(sql: Sql, step: Step): Promise<Reading> {
  const [row] = await sql.query<Reading>(
    `SELECT account_id, status, ARRAY(
       SELECT DISTINCT plan FROM paddle.entitlements e WHERE e.account_id = found.account_id
       ORDER BY plan) AS plans
     FROM (SELECT account_id, status FROM paddle.subscriptions WHERE subscription_id = $1
           UNION ALL
           SELECT account_id, status FROM paddle.transactions
           WHERE transaction_id = $2 AND $1 IS NULL) found`,
    [step.subscription_id, step.transaction_id],
  );
  return row ?? { account_id: null, status: null, plans: [] };
}
