import { type Catalog, planOf } from './catalog.js';
import type { LedgerEvent } from './event.js';
import type { Instant } from './instant.js';
import type { SubscriptionFacts } from './read-subscription.js';
import { type Details, isEntitled, type MappedItem, type Status } from './subscription.js';

export type SubscriptionEvent = LedgerEvent<SubscriptionFacts>;

/** Quantities by plan name. */
export type Plans = ReadonlyMap<string, number>;

/** Where a subscription stands after some of its events. */
export interface Standing {
  event: SubscriptionEvent;
  status: Status;
  customer_id: string;
  details: Details;
  items: MappedItem[];
  plans: Plans;
  held: Plans;
  /** `data.updated_at` of the newest cancellation so far. */
  canceledVersion: Instant | null;
}

const NO_PLANS: Plans = new Map();

/** Nothing follows a cancellation, so an event that shows an older version is only late. */
export function predatesCancellation(event: SubscriptionEvent, standing: Standing | null): boolean {
  const { status, updated_at } = event.facts;
  return (
    status !== 'canceled' && updated_at !== null && updated_at < (standing?.canceledVersion ?? '')
  );
}

/**
 * The standing after this event, which carries the whole subscription and replaces it.
 * An unreadable event changes nothing, unless it ends access: then whatever can be read applies.
 */
export function advance(
  before: Standing | null,
  event: SubscriptionEvent,
  catalog: Catalog,
): Standing | null {
  const { status, problem, details, updated_at } = event.facts;
  const customer_id = event.facts.customer_id ?? before?.customer_id;
  if (!status || !customer_id || (problem && isEntitled(status))) return before;

  const since = new Map(before?.items.map((item) => [item.price_id, item.since]));
  const items = (event.facts.items ?? before?.items ?? []).map((item) => ({
    price_id: item.price_id,
    product_id: item.product_id,
    quantity: item.quantity,
    plan: planOf(item, catalog),
    since: since.get(item.price_id) ?? event.occurred_at,
  }));
  const plans = plansOf(items);
  const held = before && items.some((item) => !item.plan) ? stillHeld(before, plans) : NO_PLANS;

  const earlier = before?.canceledVersion ?? null;
  const isNewer = status === 'canceled' && (updated_at ?? '') > (earlier ?? '');
  const canceledVersion = isNewer ? updated_at : earlier;
  return { event, status, customer_id, details, items, plans, held, canceledVersion };
}

/** The plans that the customer may use now, held ones included. */
export function granted(standing: Standing): Plans {
  return isEntitled(standing.status) ? new Map([...standing.held, ...standing.plans]) : NO_PLANS;
}

function plansOf(items: readonly MappedItem[]): Plans {
  const plans = new Map<string, number>();
  for (const { plan, quantity } of items) {
    if (plan) plans.set(plan, (plans.get(plan) ?? 0) + quantity);
  }
  return plans;
}

/** An unmapped price may well stand for a plan that just vanished, so that plan is kept. */
function stillHeld(before: Standing, plans: Plans): Plans {
  return new Map([...before.held, ...before.plans].filter(([plan]) => !plans.has(plan)));
}
