import type { Item, Step } from './lifecycle.js';
import type { Moment } from './moment.js';
import type { Catalog } from './prices.js';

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

/** Worked out from the simulated life itself. It reads no event and shares no code with the fold. */
export function trueRow(now: Moment, life: readonly Step[], catalog: Catalog): TrueRow {
  const planOf = (item: Item): string | undefined =>
    catalog[item.priceId] ?? catalog[item.productId];
  const plansOf = (steps: readonly Step[]): string[] =>
    [...new Set(steps.flatMap((step) => step.items.flatMap((item) => planOf(item) ?? [])))].sort();

  const isRunning = now.status !== 'paused' && now.status !== 'canceled';
  const plans = plansOf([now]);
  const lastFullyMapped = life.findLastIndex((step) => step.items.every(planOf));
  const sinceThen = plansOf(life.slice(Math.max(lastFullyMapped, 0)));

  return {
    subscription_id: now.id,
    customer_id: now.customerId,
    status: now.status,
    is_entitled: isRunning,
    plans,
    held_plans: sinceThen.filter((plan) => !plans.includes(plan)),
    current_period_start: isRunning ? new Date(now.periodStart) : null,
    current_period_end: isRunning ? new Date(now.periodEnd) : null,
    scheduled_change_action: now.scheduledChange?.action ?? null,
    scheduled_change_at: now.scheduledChange && new Date(now.scheduledChange.effectiveAt),
    custom_data: now.customData,
  };
}
