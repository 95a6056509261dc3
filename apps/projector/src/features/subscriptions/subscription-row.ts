import type { Quantities } from '#domain/catalog/catalog';
import type { Instant } from '#domain/instant';
import {
  type MappedItem,
  type Status,
  STATUSES,
  type Subscription,
} from '#domain/subscription/subscription';
import {
  COUNTS,
  Field,
  Is,
  TEXT_OR_NULL,
  TEXTS,
  TIME_OR_NULL,
  WHOLE_OR_NULL,
} from '../../operation/shapes.js';

const ITEM = Is.record<MappedItem>({
  price_id: Is.text,
  product_id: TEXT_OR_NULL,
  quantity: Is.whole,
  plan: Is.optional(TEXT_OR_NULL),
  product_name: Is.optional(Is.text),
  price_name: Is.optional(Is.text),
  list_amount: Is.optional(Is.whole),
  list_currency_code: Is.optional(Is.text),
  since: Is.time,
  holds: Is.optional(TEXTS),
});

/** The documented columns of `paddle.subscriptions`. */
export class SubscriptionColumns {
  @Field(Is.text) subscription_id!: string;
  @Field(Is.text) customer_id!: string;
  @Field(Is.oneOf(STATUSES)) status!: Status;
  @Field(Is.flag) is_entitled!: boolean;
  @Field(TEXTS) plans!: string[];
  @Field(TEXTS) held_plans!: string[];
  @Field(COUNTS) quantities!: Quantities;
  @Field(TIME_OR_NULL) current_period_start!: Instant | null;
  @Field(TIME_OR_NULL) current_period_end!: Instant | null;
  @Field(TEXT_OR_NULL) scheduled_change_action!: string | null;
  @Field(TIME_OR_NULL) scheduled_change_at!: Instant | null;
  @Field(TIME_OR_NULL) next_billed_at!: Instant | null;
  @Field(TIME_OR_NULL) paused_at!: Instant | null;
  @Field(TIME_OR_NULL) canceled_at!: Instant | null;
  @Field(TEXT_OR_NULL) collection_mode!: string | null;
  @Field(Is.anything) custom_data!: unknown;
  @Field(TEXT_OR_NULL) account_id!: string | null;
  @Field(TEXT_OR_NULL) resource!: string | null;
  @Field(Is.text) last_event_id!: string;
  @Field(Is.time) last_occurred_at!: Instant;
  @Field(TIME_OR_NULL) started_at!: Instant | null;
  @Field(TIME_OR_NULL) trial_ends_at!: Instant | null;
  @Field(TEXT_OR_NULL) currency_code!: string | null;
  @Field(TEXT_OR_NULL) billing_interval!: string | null;
  @Field(WHOLE_OR_NULL) billing_frequency!: number | null;
  @Field(TIME_OR_NULL) past_due_since!: Instant | null;
}

/** A whole row of it. */
export class SubscriptionRow
  extends SubscriptionColumns
  implements Record<keyof Subscription, unknown>
{
  @Field(Is.listOf(ITEM)) items!: MappedItem[];
  @Field(TEXTS) catalog_ids!: string[];
  @Field(TIME_OR_NULL) first_occurred_at!: Instant | null;
  @Field(Is.flag) is_ignored!: boolean;
  @Field(Is.flag) has_had_trial!: boolean;
}
