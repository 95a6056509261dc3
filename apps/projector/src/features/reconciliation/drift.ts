import { isDeepStrictEqual } from 'node:util';
import type { SubscriptionFacts } from '#domain/subscription/read-subscription';
import { type Details, isEntitled, type Item } from '#domain/subscription/subscription';
import type { OurSubscription } from './our-subscriptions.js';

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
