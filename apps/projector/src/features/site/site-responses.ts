import { STATUSES } from '#domain/subscription/subscription';
import type { ChangeRow } from '../../engine/change-feed.js';
import { COUNTS, Field, Is, TEXT_OR_NULL, TEXTS, TIME_OR_NULL } from '../../operation/shapes.js';

export class CustomerAccess {
  @Field(Is.text) customer_id!: string;
  @Field(Is.flag) is_entitled!: boolean;
  @Field(TEXTS) plans!: string[];
}

class Entitlement {
  @Field(TEXT_OR_NULL) resource!: string | null;
  @Field(Is.text) plan!: string;
  @Field(Is.whole) quantity!: number;
}

export class Entitlements {
  @Field(Is.text) account_id!: string;
  @Field(Is.flag) is_entitled!: boolean;
  @Field(Is.listOf(Is.a(Entitlement))) entitlements!: Entitlement[];
}

export class CheckoutToken {
  @Field(Is.text) token!: string;
}

const CHANGE = Is.record<ChangeRow>({
  position: Is.whole,
  changed_at: Is.time,
  subscription_id: TEXT_OR_NULL,
  grant_id: TEXT_OR_NULL,
  customer_id: TEXT_OR_NULL,
  account_id: TEXT_OR_NULL,
  resource: TEXT_OR_NULL,
  status: Is.orNull(Is.oneOf<string>([...STATUSES, 'paid', 'refunded'])),
  is_entitled: Is.flag,
  plans: TEXTS,
  quantities: COUNTS,
  current_period_end: TIME_OR_NULL,
  previous: Is.orNull(Is.object),
  transaction_id: TEXT_OR_NULL,
  price_id: TEXT_OR_NULL,
  scheduled_change_action: TEXT_OR_NULL,
  scheduled_change_at: TIME_OR_NULL,
});

export class Changes {
  @Field(Is.listOf(CHANGE)) data!: ChangeRow[];
  /** The `after` of the next request. */
  @Field(Is.whole) next!: number;
}
