import type { Moment } from '../history/moment.js';
import type { Catalog } from '../prices.js';
import { heldPlans, plansOf } from './plans.js';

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

export function trueRow(now: Moment, catalog: Catalog): TrueRow {
  const isRunning = now.status !== 'paused' && now.status !== 'canceled';
  return {
    subscription_id: now.id,
    customer_id: now.customerId,
    status: now.status,
    is_entitled: isRunning,
    plans: plansOf(now, catalog),
    held_plans: heldPlans(now.life, catalog),
    current_period_start: isRunning ? new Date(now.periodStart) : null,
    current_period_end: isRunning ? new Date(now.periodEnd) : null,
    scheduled_change_action: now.scheduledChange?.action ?? null,
    scheduled_change_at: now.scheduledChange && new Date(now.scheduledChange.effectiveAt),
    custom_data: now.customData,
  };
}
