import { type Catalog, placementOf, type Quantities } from '../catalog/catalog.js';
import { withIncluded } from '../catalog/plans.js';
import type { Instant } from '../instant.js';
import { happenedAt } from '../log/replay-order.js';
import {
  type ArrivedItem,
  heldPlans,
  type Plans,
  plansOfItems,
  quantitiesOf,
} from './held-plans.js';
import type { SubscriptionEvent } from './read-subscription.js';
import { type Details, isEntitled, type Status } from './subscription.js';

/** A subscription after some of its events. */
export interface SubscriptionState {
  /** The last event that applied, and how many did. */
  event: SubscriptionEvent;
  step: number;
  status: Status;
  /** Since when it has had that status without a break. */
  statusSince: Instant;
  customer_id: string;
  details: Details;
  items: ArrivedItem[];
  plans: Plans;
  held: Plans;
  is_ignored: boolean;
  is_entitled: boolean;
  /** The plans that the customer may use now, held and included ones too. */
  granted: Quantities;
  /** `data.updated_at` of the newest cancellation so far. */
  canceledVersion: Instant | null;
}

/** Nothing follows a cancellation, so an event that shows an older version is only late. */
export function predatesCancellation(
  event: SubscriptionEvent,
  state: SubscriptionState | null,
): boolean {
  const { status, updated_at } = event.facts;
  return (
    status !== 'canceled' && updated_at !== null && updated_at < (state?.canceledVersion ?? '')
  );
}

/**
 * The state after this event, which carries the whole subscription and replaces it.
 * An unreadable event changes nothing, unless it ends access: then whatever can be read applies.
 */
export function advance(
  before: SubscriptionState | null,
  event: SubscriptionEvent,
  catalog: Catalog,
): SubscriptionState | null {
  const { status, problem, details, updated_at } = event.facts;
  const customer_id = event.facts.customer_id ?? before?.customer_id;
  if (!status || !customer_id || (problem && isEntitled(status))) return before;

  const step = (before?.step ?? 0) + 1;
  const earlierItems = new Map(before?.items.map((item) => [item.price_id, item]));
  const items = (event.facts.items ?? before?.items ?? []).map((item): ArrivedItem => {
    const { price_id, product_id, quantity, is_one_time, listing } = item;
    const { since = event.occurred_at, arrival = step } = earlierItems.get(price_id) ?? {};
    const { plan, is_ignored } = placementOf(item, catalog);
    return {
      price_id,
      product_id,
      quantity,
      is_one_time,
      listing,
      plan,
      is_ignored,
      since,
      arrival,
    };
  });
  const plans = plansOfItems(items);
  const own = withIncluded(quantitiesOf(plans), catalog);
  const held = heldPlans(before ? [...before.held, ...before.plans] : [], own, items);

  const is_ignored = items.length > 0 && items.every((item) => item.is_ignored);
  const is_entitled = isEntitled(status) && !is_ignored;
  const all = held.size > 0 ? withIncluded(quantitiesOf(held, plans), catalog) : own;
  const granted = is_entitled ? all : {};

  const earlier = before?.canceledVersion ?? null;
  const isNewer = status === 'canceled' && (updated_at ?? '') > (earlier ?? '');
  const canceledVersion = isNewer ? updated_at : earlier;
  const statusSince = before?.status === status ? before.statusSince : happenedAt(event);
  return {
    event,
    step,
    status,
    statusSince,
    customer_id,
    details,
    items,
    plans,
    held,
    is_ignored,
    is_entitled,
    granted,
    canceledVersion,
  };
}
