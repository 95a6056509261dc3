import type { Change } from '#domain/access';
import type { Instant } from '#domain/instant';
import type { Sql } from '#infra/database/connection';

/** A row of `paddle.changes`. It is of one subscription, or else of one grant. */
export interface ChangeRow extends Omit<Change, 'subscription_id' | 'customer_id'> {
  position: number;
  changed_at: Instant;
  subscription_id: string | null;
  customer_id: string | null;
  grant_id: string | null;
}

export function readChanges(sql: Sql, after: number, limit: number): Promise<ChangeRow[]> {
  return sql.query<ChangeRow>(
    'SELECT * FROM paddle.changes WHERE position > $1 ORDER BY position LIMIT $2',
    [after, limit],
  );
}
