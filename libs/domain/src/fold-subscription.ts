import { bind } from './binding.js';
import type { Catalog } from './catalog.js';
import { failureFlags, type Flag, type Outcome } from './outcome.js';
import { inReplayOrder } from './replay-order.js';
import type { SellerRecords } from './seller-records.js';
import {
  advance,
  granted,
  predatesCancellation,
  type Standing,
  type SubscriptionEvent,
} from './standing.js';
import { isEntitled, type Subscription } from './subscription.js';

/** One event of a timeline, and where it left the subscription. */
export interface Step extends Outcome {
  event: SubscriptionEvent;
  standing: Standing | null;
}

export interface FoldedSubscription {
  steps: Step[];
  subscription: Subscription | null;
  flags: Flag[];
}

/** Replays one subscription's events, given in any order. */
export function foldSubscription(
  events: readonly SubscriptionEvent[],
  records: SellerRecords,
): FoldedSubscription {
  const ordered = inReplayOrder(events);
  const steps: Step[] = [];
  for (const event of ordered) {
    steps.push(step(steps.at(-1)?.standing ?? null, event, records.catalog));
  }

  const [first] = ordered;
  const standing = steps.at(-1)?.standing;
  if (!first || !standing) {
    return { steps, subscription: null, flags: failureFlags(steps) };
  }

  const { account, flags } = bind(first.entity_id, ordered, records);
  const subscription: Subscription = {
    subscription_id: first.entity_id,
    customer_id: standing.customer_id,
    status: standing.status,
    is_entitled: isEntitled(standing.status),
    plans: [...standing.plans.keys()].sort(),
    held_plans: [...standing.held.keys()].sort(),
    quantities: Object.fromEntries(granted(standing)),
    items: standing.items,
    account_id: account?.account_id ?? null,
    resource: account?.resource ?? null,
    catalog_ids: catalogIdsOf(ordered),
    first_occurred_at: first.occurred_at,
    last_event_id: standing.event.event_id,
    last_occurred_at: standing.event.occurred_at,
    ...standing.details,
  };
  return { steps, subscription, flags: [...failureFlags(steps), ...flags] };
}

function step(before: Standing | null, event: SubscriptionEvent, catalog: Catalog): Step {
  if (predatesCancellation(event, before)) {
    const reason = 'It shows the subscription as it was before its cancellation.';
    return { event, state: 'ignored', reason, standing: before };
  }

  const standing = advance(before, event, catalog);
  const { problem } = event.facts;
  if (problem) return { event, state: 'failed', reason: problem, standing };

  const unmapped = standing?.items.filter((item) => !item.plan).map((item) => item.price_id);
  return unmapped?.length
    ? { event, state: 'unmapped', reason: `No plan for ${unmapped.sort().join(', ')}.`, standing }
    : { event, state: 'applied', reason: null, standing };
}

export function catalogIdsOf(events: readonly SubscriptionEvent[]): string[] {
  const ids = new Set<string>();
  for (const { facts } of events) {
    for (const { price_id, product_id } of facts.items ?? []) {
      ids.add(price_id).add(product_id ?? price_id);
    }
  }
  return [...ids].sort();
}
