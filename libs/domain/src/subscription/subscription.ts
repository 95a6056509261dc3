import type { Quantities } from '../access/source.js';
import type { Priced } from '../catalog/catalog.js';
import type { Instant } from '../instant.js';

export const STATUSES = ['active', 'trialing', 'past_due', 'paused', 'canceled'] as const;
export type Status = (typeof STATUSES)[number];

export function isStatus(value: unknown): value is Status {
  return STATUSES.includes(value as Status);
}

/** `past_due` is a paying customer whose card is being retried. Dates never decide access. */
export function isEntitled(status: Status): boolean {
  return status !== 'paused' && status !== 'canceled';
}

export interface Item extends Priced {
  quantity: number;
  /** Set for a one-time charge. */
  is_one_time?: true;
}

export interface MappedItem extends Item {
  plan: string | null;
  /** When this price joined the subscription. */
  since: Instant;
  /** The plans that are held because this price is unmapped. */
  holds?: string[];
}

/** What is passed on to the site as Paddle said it. An absent field is null in the table. */
export interface Details {
  current_period_start?: Instant;
  current_period_end?: Instant;
  scheduled_change_action?: string;
  scheduled_change_at?: Instant;
  next_billed_at?: Instant;
  paused_at?: Instant;
  canceled_at?: Instant;
  collection_mode?: string;
  /** JSON text. */
  custom_data?: string;
}

/** A row of `paddle.subscriptions`. */
export interface Subscription extends Details {
  subscription_id: string;
  customer_id: string;
  status: Status;
  is_entitled: boolean;
  plans: string[];
  held_plans: string[];
  /** The plans granted now, held ones included, each with its quantity. */
  quantities: Quantities;
  items: MappedItem[];
  account_id: string | null;
  resource: string | null;
  /** Every price and product it has ever had: a catalog change to one of these replays it. */
  catalog_ids: string[];
  first_occurred_at: Instant;
  last_event_id: string;
  last_occurred_at: Instant;
  past_due_since?: Instant;
}
