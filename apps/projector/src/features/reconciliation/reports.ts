import type { AccessDiff } from '#domain/access/access-diff';
import type { Instant } from '#domain/instant';
import type { Envelope } from '#domain/log/envelope';
import { ACCESS_DIFFS } from '../../operation/access-report.js';
import { Field, Is, TEXTS, TIME_OR_NULL } from '../../operation/shapes.js';

const ENVELOPE = Is.record<Envelope>({
  event_id: Is.text,
  event_type: Is.text,
  entity_id: Is.text,
  occurred_at: Is.time,
});

class Repair {
  @Field(Is.text) subscription_id!: string;
  /** Those that differed. */
  @Field(TEXTS) fields!: string[];
}

export class Fetched {
  @Field(Is.whole) events_listed!: number;
  /** How many were new to the log, those that may still have been in flight included. */
  @Field(Is.whole) events_appended!: number;
  @Field(Is.whole) events_missed!: number;
  @Field(TIME_OR_NULL) last_missed_at!: Instant | null;
  /** The newest thousand of them. */
  @Field(Is.listOf(ENVELOPE)) missed!: Envelope[];
}

/** The optional fields are those of the comparison. */
export class Reconciled extends Fetched {
  @Field(Is.optional(Is.whole)) subscriptions_listed?: number;
  @Field(Is.optional(Is.whole)) subscriptions_held?: number;
  @Field(Is.optional(Is.whole)) repaired?: number;
  /** The first thousand of them. */
  @Field(Is.optional(Is.listOf(Is.a(Repair)))) repairs?: Repair[];
  @Field(ACCESS_DIFFS) shifts!: AccessDiff[];
}

export class Imported {
  @Field(Is.whole) subscriptions_listed!: number;
  @Field(Is.whole) subscriptions_held!: number;
  /** How many snapshots were new to the log. */
  @Field(Is.whole) appended!: number;
}
