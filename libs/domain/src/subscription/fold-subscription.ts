import { bind } from '../access/binding.js';
import type { SellerRecords } from '../access/seller-records.js';
import type { Catalog } from '../catalog/catalog.js';
import { failureFlags, type Fold, type Outcome } from '../log/outcome.js';
import { inReplayOrder } from '../log/replay-order.js';
import { canHold } from './held-plans.js';
import type { SubscriptionEvent } from './read-subscription.js';
import {
  advance,
  granted,
  predatesCancellation,
  type SubscriptionState,
} from './subscription-state.js';
import { isEntitled, type MappedItem, type Subscription } from './subscription.js';

/** One event of a timeline, and where it left the subscription. */
export interface Step extends Outcome {
  after: SubscriptionState | null;
}

export interface SubscriptionFold extends Fold<Subscription> {
  outcomes: Step[];
}

/** Replays one subscription's events, given in any order. */
export function foldSubscription(
  events: readonly SubscriptionEvent[],
  records: SellerRecords,
): SubscriptionFold {
  const ordered = inReplayOrder(events);
  const outcomes: Step[] = [];
  for (const event of ordered) {
    outcomes.push(stepOf(outcomes.at(-1)?.after ?? null, event, records.catalog));
  }

  const [first] = ordered;
  const last = outcomes.at(-1)?.after;
  if (!first || !last) return { state: null, outcomes, flags: failureFlags(outcomes) };

  const { account, flags } = bind(first.entity_id, ordered, records);
  const state: Subscription = {
    subscription_id: first.entity_id,
    customer_id: last.customer_id,
    status: last.status,
    is_entitled: isEntitled(last.status),
    plans: [...last.plans.keys()].sort(),
    held_plans: [...last.held.keys()].sort(),
    quantities: granted(last),
    items: itemsOf(last),
    account_id: account?.account_id ?? null,
    resource: account?.resource ?? null,
    catalog_ids: catalogIdsOf(ordered),
    first_occurred_at: first.occurred_at,
    last_event_id: last.event.event_id,
    last_occurred_at: last.event.occurred_at,
    past_due_since: last.status === 'past_due' ? last.statusSince : undefined,
    ...last.details,
  };
  return { state, outcomes, flags: [...failureFlags(outcomes), ...flags] };
}

function stepOf(
  before: SubscriptionState | null,
  event: SubscriptionEvent,
  catalog: Catalog,
): Step {
  if (predatesCancellation(event, before)) {
    const reason = 'It shows the subscription as it was before its cancellation.';
    return { event, state: 'ignored', reason, after: before };
  }

  const after = advance(before, event, catalog);
  const { problem } = event.facts;
  if (problem) return { event, state: 'failed', reason: problem, after };

  const unmapped = after?.items.filter((item) => !item.plan).map((item) => item.price_id);
  return unmapped?.length
    ? { event, state: 'unmapped', reason: `No plan for ${unmapped.sort().join(', ')}.`, after }
    : { event, state: 'applied', reason: null, after };
}

function itemsOf({ items, held }: SubscriptionState): MappedItem[] {
  return items.map((item) => {
    const { price_id, product_id, quantity, plan, since } = item;
    const holds = [...held].filter(([, share]) => canHold(item, share)).map(([name]) => name);
    return {
      price_id,
      product_id,
      quantity,
      plan,
      since,
      holds: holds[0] ? holds.sort() : undefined,
    };
  });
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
