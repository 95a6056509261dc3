import { isDeepStrictEqual } from 'node:util';
import type { Instant } from '#domain/instant';
import { SIMULATED_ID_PREFIX } from '#domain/log/sift';
import type { SubscriptionFacts } from '#domain/subscription/read-subscription';
import { type Details, isEntitled, type Item } from '#domain/subscription/subscription';
import type { Sql } from '#infra/database/connection';
import type { Engine } from '../../engine/engine.js';
import { readHistories } from '../../engine/read-histories.js';
import type { SubscriptionRow } from '../subscriptions/subscription-row.js';

/** A subscription as the ledger has it. */
export interface OurSubscription extends SubscriptionRow {
  /** `data.updated_at` of its last event. */
  version: Instant | null;
}

/** What only Paddle's simulator has spoken of is left out. */
export function readOurs(
  engine: Engine,
  ids: readonly string[],
): Promise<Map<string, OurSubscription>> {
  return engine.database.transaction(
    async (tx) => {
      const rows = await tx.query<SubscriptionRow>(
        'SELECT * FROM paddle.subscriptions WHERE subscription_id = ANY ($1) AND NOT starts_with(last_event_id, $2)',
        [ids, SIMULATED_ID_PREFIX],
      );
      const events = (await readHistories(engine, tx, ids)).flatMap((history) => history.events);
      const versions = new Map(
        events.map(({ event_id, facts }) => [
          event_id,
          (facts as Partial<SubscriptionFacts>).updated_at,
        ]),
      );
      return new Map(
        rows.map((row) => [
          row.subscription_id,
          { version: versions.get(row.last_event_id) ?? null, ...row },
        ]),
      );
    },
    { isReadOnly: true, isByKey: true },
  );
}

export async function countOurs(sql: Sql): Promise<number> {
  const [row] = await sql.query<{ count: number }>(
    'SELECT count(*) FROM paddle.subscriptions WHERE NOT starts_with(last_event_id, $1)',
    [SIMULATED_ID_PREFIX],
  );
  return row?.count ?? 0;
}

/** The fields in which we differ from Paddle. None, if we heard something newer in the meantime. */
export function driftOf(ours: OurSubscription | undefined, listed: SubscriptionFacts): string[] {
  if (!ours) return ['missing'];
  if (ours.version && listed.updated_at && ours.version > listed.updated_at) return [];

  const { custom_data = 'null', ...details } = listed.details;
  const pairs: [field: string, ours: unknown, theirs: unknown][] = [
    ['status', ours.status, listed.status],
    [
      'is_entitled',
      ours.is_entitled,
      listed.status && isEntitled(listed.status) && !ours.is_ignored,
    ],
    ['customer_id', ours.customer_id, listed.customer_id],
    ['items', itemLines(ours.items), itemLines(listed.items ?? [])],
  ];
  for (const [field, value] of Object.entries(details)) {
    pairs.push([field, ours[field as keyof Details], value ?? null]);
  }
  // Within one version only an erasure changes custom_data, and that must not be repaired.
  if (ours.version !== listed.updated_at) {
    pairs.push(['custom_data', ours.custom_data, JSON.parse(custom_data)]);
  }
  return pairs.filter(([, here, there]) => !isDeepStrictEqual(here, there)).map(([name]) => name);
}

function itemLines(items: readonly Omit<Item, 'listing'>[]): string[] {
  return items.map((item) => `${item.price_id} ${item.product_id} ${item.quantity}`).sort();
}
