import { SIMULATED_ID_PREFIX } from '#domain/log/sift';
import type { Database } from '#infra/database/database';
import { lock } from '#infra/database/locks';

/**
 * The real subscriptions that are here as a comparison begins, which Paddle must therefore list.
 * One that comes later may be newer than the page that would have shown it.
 */
export function readExpected(database: Database): Promise<Set<string>> {
  return database.transaction(
    async (tx) => {
      const ids = new Set<string>();
      await tx.each<{ subscription_id: string }>(
        'SELECT subscription_id FROM paddle.subscriptions WHERE NOT starts_with(last_event_id, $1)',
        [SIMULATED_ID_PREFIX],
        ({ subscription_id }) => ids.add(subscription_id),
      );
      return ids;
    },
    { isReadOnly: true },
  );
}

/** Makes `paddle.unlisted` the entitled ones among these, and counts them. One that stays keeps its date. */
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
