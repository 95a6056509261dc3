import { bind, onlyAwaitedTokens } from '../access/binding.js';
import type { SellerRecords } from '../access/seller-records.js';
import { type Catalog, isUnmapped, paddleIdsOf } from '../catalog/catalog.js';
import { appliedOutcome, failureFlags, type Fold, type Outcome } from '../log/outcome.js';
import { inReplayOrder } from '../log/replay-order.js';
import { canHold } from './held-plans.js';
import type { SubscriptionEvent } from './read-subscription.js';
import { advance, predatesCancellation, type SubscriptionState } from './subscription-state.js';
import type { MappedItem, Subscription } from './subscription.js';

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
    is_entitled: last.is_entitled,
    is_ignored: last.is_ignored,
    plans: [...last.plans.keys()].sort(),
    held_plans: [...last.held.keys()].sort(),
    quantities: last.granted,
    items: itemsOf(last),
    account_id: account?.account_id ?? null,
    resource: account?.resource ?? null,
    catalog_ids: catalogIdsOf(ordered),
    first_occurred_at: first.occurred_at,
    last_event_id: last.event.event_id,
    last_occurred_at: last.event.occurred_at,
    past_due_since: last.status === 'past_due' ? last.statusSince : undefined,
    has_had_trial: outcomes.some(
      ({ after }) => after?.status === 'trialing' || after?.details.trial_ends_at,
    ),
    ...last.details,
  };
  return {
    state,
    outcomes,
    flags: [...failureFlags(outcomes), ...(last.is_ignored ? onlyAwaitedTokens(flags) : flags)],
  };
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

  const unmapped = after?.items.filter(isUnmapped).map((item) => item.price_id) ?? [];
  return { after, ...appliedOutcome(event, unmapped) };
}

function itemsOf({ items, held }: SubscriptionState): MappedItem[] {
  return items.map((item) => {
    const { price_id, product_id, quantity, since, listing } = item;
    const plan = item.is_ignored ? undefined : item.plan;
    const holds = [...held].filter(([, share]) => canHold(item, share)).map(([name]) => name);
    return {
      price_id,
      product_id,
      quantity,
      plan,
      since,
      holds: holds[0] ? holds.sort() : undefined,
      ...listing,
    };
  });
}

export function catalogIdsOf(events: readonly SubscriptionEvent[]): string[] {
  return paddleIdsOf(events.flatMap(({ facts }) => facts.items ?? []));
}
