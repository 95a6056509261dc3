import type { Account } from '#domain/access/source';
import { ATTENTION_KINDS } from '#domain/choices';
import type { Finding } from '#domain/finding';
import type { Instant } from '#domain/instant';
import { Field, Is, TEXT_OR_NULL } from '../../operation/shapes.js';

/** The parameters of each kind of item. */
export interface AttentionCodes {
  unmapped_price: {
    product_id: string | null;
    waiting: number;
    held_plans: string[];
    transaction_id: string | null;
  };
  failed_event: { problem: string };
  link_conflict: { event_id: string };
  invalid_token: { event_id: string };
  chargeback: Returned;
  refund: Returned;
  duplicate_subscription: Account & { plan: string; subscription_ids: string[]; count: number };
  unpaid: { is_invoiced: boolean };
  overdue: { cause: 'period' | 'resume' | 'payment'; transaction_id?: string };
  unlisted: object;
  unlinked: { status: string; customer_id: string };
}

interface Returned {
  action: string;
  type: string | null;
  transaction_id: string | null;
}

export type AttentionKind = keyof AttentionCodes;

/** A row of `paddle.attention`, or one that a dismissal keeps out of it. */
export class AttentionItem {
  @Field(Is.oneOf(ATTENTION_KINDS)) kind!: AttentionKind;
  @Field(Is.text) subject!: string;
  @Field(Is.time) since!: Instant;
  /** The parameters, as a sentence. */
  @Field(Is.text) detail!: string;
  /** The subscription that it concerns, or one of them. */
  @Field(TEXT_OR_NULL) subscription_id!: string | null;
  @Field(Is.object) params!: object;
  /**
   * A hash of its causes. Passed to a dismissal, it makes that cover these causes and no others.
   */
  @Field(Is.text) fingerprint!: string;
  /** `note` and `dismissed_at` are set only on a dismissed item. */
  @Field(Is.optional(Is.text)) note?: string;
  @Field(Is.optional(Is.time)) dismissed_at?: Instant;
}

export function findingOf({ kind, params }: AttentionItem): Finding<AttentionCodes> {
  return { code: kind, params } as Finding<AttentionCodes>;
}
