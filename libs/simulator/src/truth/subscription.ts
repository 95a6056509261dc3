import type { Moment } from '../history/moment.js';
import type { Offer } from '../offer.js';
import { heldPlans, type Items, plansOf } from './plans.js';

/** How a subscription really stands, under the names of the columns of `paddle.subscriptions`. */
export interface TrueRow {
  subscription_id: string;
  customer_id: string;
  status: string;
  is_entitled: boolean;
  plans: string[];
  held_plans: string[];
  current_period_start: Date | null;
  current_period_end: Date | null;
  scheduled_change_action: string | null;
  scheduled_change_at: Date | null;
  custom_data: object | null;
}

export function trueRow(now: Moment, offer: Offer): TrueRow {
  const life = withoutIgnored(now.life, offer);
  const current = life.at(-1)!;
  const isRunning = now.status !== 'paused' && now.status !== 'canceled';
  return {
    subscription_id: now.id,
    customer_id: now.customerId,
    status: now.status,
    is_entitled: isRunning && current.items.length > 0,
    plans: plansOf(current, offer.catalog),
    held_plans: heldPlans(life, offer.catalog),
    current_period_start: isRunning ? new Date(now.periodStart) : null,
    current_period_end: isRunning ? new Date(now.periodEnd) : null,
    scheduled_change_action: now.scheduledChange?.action ?? null,
    scheduled_change_at: now.scheduledChange && new Date(now.scheduledChange.effectiveAt),
    custom_data: now.customData,
  };
}

/** An ignored item might as well not be there. A price's own entry beats its product's. */
export function withoutIgnored(life: readonly Items[], { catalog, ignored = [] }: Offer): Items[] {
  return life.map(({ items }) => ({
    items: items.filter(
      ({ priceId, productId }) =>
        priceId in catalog || !(ignored.includes(priceId) || ignored.includes(productId)),
    ),
  }));
}
