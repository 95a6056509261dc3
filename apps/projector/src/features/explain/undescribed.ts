import type { Holder } from '#domain/access/source';
import type { Instant } from '#domain/instant';
import type { Sql } from '#infra/database/connection';
import type { SubjectKind } from './explanation.js';

/** A subscription that was paid for, and that has no row: its events were lost, or they failed. */
export interface Undescribed extends Holder {
  subscription_id: string;
  /** Its first payment. */
  transaction_id: string;
}

/** `OFFSET 0` keeps the NOT EXISTS a lookup by key, where the planner might choose to read the whole table. */
export function readUndescribed(
  sql: Sql,
  kind: SubjectKind,
  id: string,
  at: Instant | null,
): Promise<Undescribed[]> {
  return sql.query<Undescribed>(
    `SELECT DISTINCT ON (subscription_id) subscription_id, transaction_id, customer_id, account_id, resource
     FROM paddle.transactions t
     WHERE ${kind}_id = $1 AND subscription_id IS NOT NULL AND paid_at <= coalesce($2::timestamptz, 'infinity')
       AND NOT EXISTS (SELECT FROM paddle.subscriptions s WHERE s.subscription_id = t.subscription_id OFFSET 0)
     ORDER BY subscription_id, paid_at`,
    [id, at],
  );
}
