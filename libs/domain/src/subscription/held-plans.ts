import { isUnmapped, type Placement, type Quantities } from '../catalog/catalog.js';
import type { Instant } from '../instant.js';
import type { Item } from './subscription.js';

/** A plan that a subscription has or holds. */
export interface PlanShare {
  quantity: number;
  /** The step of the history at which its item arrived. The earliest, if it has several. */
  arrival: number;
}

export type Plans = ReadonlyMap<string, PlanShare>;

/** An item, and the step of the history at which it arrived. */
export interface ArrivedItem extends Item, Placement {
  since: Instant;
  arrival: number;
}

export function plansOfItems(items: readonly ArrivedItem[]): Plans {
  const plans = new Map<string, PlanShare>();
  for (const { plan, quantity, arrival } of items) {
    if (!plan) continue;
    const other = plans.get(plan) ?? { quantity: 0, arrival };
    plans.set(plan, {
      quantity: other.quantity + quantity,
      arrival: Math.min(other.arrival, arrival),
    });
  }
  return plans;
}

/** An unmapped recurring price that came after a plan's own may well stand for that plan. */
export function canHold(item: ArrivedItem, share: PlanShare): boolean {
  return isUnmapped(item) && !item.is_one_time && item.arrival > share.arrival;
}

/** Of the plans that it had or held, those that have vanished and that some item can hold. */
export function heldPlans(
  had: Iterable<[string, PlanShare]>,
  has: Quantities,
  items: readonly ArrivedItem[],
): Plans {
  return new Map(
    [...had].filter(
      ([plan, share]) => !Object.hasOwn(has, plan) && items.some((item) => canHold(item, share)),
    ),
  );
}

export function quantitiesOf(...shares: Plans[]): Quantities {
  return Object.fromEntries(
    shares.flatMap((plans) => [...plans].map(([plan, { quantity }]) => [plan, quantity] as const)),
  );
}
