import type { Database } from '#infra/database/database';
import { lock } from '#infra/database/locks';

/**
 * Replaces `paddle.unlisted` with the entitled ones among these, and counts them. One that was
 * there already keeps its date.
 */
export function storeUnlisted(database: Database, ids: ReadonlySet<string>): Promise<number> {
  return database.transaction(async (tx) => {
    await lock(tx, 'checks');
    const [row] = await tx.query<{ count: number }>(
      `WITH found AS (
         SELECT subscription_id FROM paddle.subscriptions
         WHERE subscription_id = ANY ($1) AND is_entitled
       ), gone AS (
         DELETE FROM paddle.unlisted WHERE subscription_id IN (
           SELECT subscription_id FROM paddle.unlisted EXCEPT TABLE found)
       ), added AS (
         INSERT INTO paddle.unlisted (subscription_id) TABLE found ON CONFLICT DO NOTHING
       )
       SELECT count(*) FROM found`,
      [[...ids]],
    );
    return row?.count ?? 0;
  });
}
