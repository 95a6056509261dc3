import type { Sql } from '#infra/database/connection';
import { LOCKS } from '#infra/database/locks';

const COLUMNS = `subscription_id, grant_id, customer_id, account_id, resource, status, is_entitled,
  plans, quantities, current_period_end, previous`;

/**
 * Adds rows to the change feed. The lock is held until the commit, so that positions become
 * visible in order: make this the last step of its transaction.
 */
export async function appendChanges(tx: Sql, changes: readonly object[]): Promise<void> {
  if (changes.length === 0) return;
  await tx.query(`
    SET LOCAL lock_timeout = 0;
    SELECT pg_advisory_xact_lock(${LOCKS.changeFeed}, 0);
    NOTIFY paddle_changes`);
  await tx.query(
    `INSERT INTO paddle.changes (${COLUMNS})
     SELECT ${COLUMNS} FROM json_populate_recordset(NULL::paddle.changes, $1)`,
    [JSON.stringify(changes)],
  );
}
