import type { Sql } from '#infra/database/connection';
import { idsOf } from '../engine/entity-batches.js';

/**
 * The transactions that no longer agree with their subscription on whose they are, among those of
 * these subscriptions or among these transactions. Both sides ask, so the later of two sees it.
 */
export function strayCharges(
  tx: Sql,
  by: 'subscription_id' | 'transaction_id',
  ids: readonly string[],
): Promise<string[]> {
  return idsOf(
    tx,
    `SELECT t.transaction_id AS entity_id FROM paddle.transactions t
     WHERE t.${by} = ANY ($1) AND (
       SELECT t.awaits_subscription OR (t.account_id, t.resource) IS DISTINCT FROM (s.account_id, s.resource)
              AND NOT EXISTS (SELECT FROM paddle.links l WHERE l.subscription_id = t.transaction_id)
       FROM paddle.subscriptions s WHERE s.subscription_id = t.subscription_id)`,
    [ids],
  );
}
