import { isDeepStrictEqual } from 'node:util';
import { SIMULATED_ID_PREFIX } from '#domain/event';
import type { Instant } from '#domain/instant';
import type { SubscriptionFacts } from '#domain/read-subscription';
import { type Details, isEntitled, type Item, type Subscription } from '#domain/subscription';
import type { Sql } from '#infra/database/connection';

/** A subscription as the site reads it. */
export interface Held extends Omit<Subscription, 'custom_data'> {
  custom_data: unknown;
  /** `data.updated_at` of its last event. */
  version: Instant | null;
}

/** What only Paddle's simulator has spoken of counts as not held. */
export async function readHeld(sql: Sql, ids: readonly string[]): Promise<Map<string, Held>> {
  const rows = await sql.query<Held>(
    `SELECT s.*,
       (SELECT facts::json ->> 'updated_at' FROM paddle.outcomes
        WHERE event_id = s.last_event_id COLLATE "C") AS version
     FROM paddle.subscriptions s
     WHERE subscription_id = ANY ($1) AND NOT starts_with(last_event_id, $2)`,
    [ids, SIMULATED_ID_PREFIX],
  );
  return new Map(rows.map((row) => [row.subscription_id, row]));
}

export async function countHeld(sql: Sql): Promise<number> {
  const [row] = await sql.query<{ count: number }>('SELECT count(*) FROM paddle.subscriptions');
  return row?.count ?? 0;
}

/** The fields in which we differ from Paddle. None, if we heard something newer in the meantime. */
export function driftOf(held: Held | undefined, listed: SubscriptionFacts): string[] {
  if (!held) return ['missing'];
  if (held.version && listed.updated_at && held.version > listed.updated_at) return [];

  const { custom_data = 'null', ...details } = listed.details;
  const pairs: [field: string, ours: unknown, theirs: unknown][] = [
    ['status', held.status, listed.status],
    ['is_entitled', held.is_entitled, listed.status && isEntitled(listed.status)],
    ['customer_id', held.customer_id, listed.customer_id],
    ['items', itemLines(held.items), itemLines(listed.items ?? [])],
  ];
  for (const [field, value] of Object.entries(details)) {
    pairs.push([field, held[field as keyof Details], value ?? null]);
  }
  // Within one version only an erasure changes custom_data, and that must not be repaired.
  if (held.version !== listed.updated_at) {
    pairs.push(['custom_data', held.custom_data, JSON.parse(custom_data)]);
  }
  return pairs.filter(([, ours, theirs]) => !isDeepStrictEqual(ours, theirs)).map(([name]) => name);
}

function itemLines(items: readonly Item[]): string[] {
  return items.map((item) => `${item.price_id} ${item.product_id} ${item.quantity}`).sort();
}
