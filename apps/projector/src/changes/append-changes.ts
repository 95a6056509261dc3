import type { Sql } from '#infra/database/connection';
import { LOCKS } from '#infra/database/locks';
import { recordset } from '#infra/database/recordset';

const COLUMNS = {
  subscription_id: 'text',
  grant_id: 'text',
  customer_id: 'text',
  account_id: 'text',
  resource: 'text',
  status: 'text',
  is_entitled: 'boolean',
  plans: 'text[]',
  quantities: 'jsonb',
  current_period_end: 'timestamptz',
  previous: 'jsonb',
};

/**
 * Adds rows to the change feed. The lock is held until the commit, so that positions become
 * visible in order: do little else after this. It also lifts the `lock_timeout`.
 */
export async function appendChanges(tx: Sql, changes: readonly object[]): Promise<void> {
  if (changes.length === 0) return;
  await tx.query(`
    SET LOCAL lock_timeout = 0;
    SELECT pg_advisory_xact_lock(${LOCKS.changeFeed}, 0);
    NOTIFY paddle_changes`);
  const { select, values } = recordset(COLUMNS, changes);
  await tx.query(`INSERT INTO paddle.changes (${Object.keys(COLUMNS).join()}) ${select}`, values);
}
