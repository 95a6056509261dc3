import { isDeepStrictEqual } from 'node:util';
import type { Subscription } from '#domain/subscription';
import type { Sql } from '#infra/database/connection';

const FIELDS = ['is_entitled', 'plans', 'held_plans', 'account_id', 'resource'] as const;

/** What the site reads of a subscription. */
export type Shown = Pick<Subscription, (typeof FIELDS)[number] | 'subscription_id'>;

export const PENDING = 'This counts pending events, which the site does not see yet.';

export async function readShown(sql: Sql, ids: readonly string[]): Promise<Map<string, Shown>> {
  const rows = await sql.query<Shown>(
    `SELECT subscription_id, ${FIELDS.join()} FROM paddle.subscriptions
     WHERE subscription_id = ANY ($1)`,
    [ids],
  );
  return new Map(rows.map((row) => [row.subscription_id, row]));
}

/** The table lags the fold after a mapping added with SQL, or a result that was set aside. */
export function staleCaveat(folded: Subscription | null, shown: Shown | undefined): string | null {
  if (!folded || FIELDS.every((field) => isDeepStrictEqual(folded[field], shown?.[field]))) {
    return null;
  }
  const plans = shown?.is_entitled && [...shown.plans, ...shown.held_plans];
  const seen = plans ? `access with ${plans.join(', ') || 'no plan'}` : 'no access';
  return (
    `The site does not see this yet: its row of ${folded.subscription_id} differs, and gives ` +
    `${seen}. Replay event ${folded.last_event_id} to bring it up to date.`
  );
}
