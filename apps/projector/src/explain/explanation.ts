import type { Instant } from '#domain/instant';
import type { EventState } from '#domain/outcome';
import type { Status } from '#domain/subscription';
import type { GrantRecord } from '../accounts/grants.js';

export const SUBJECT_KINDS = ['subscription', 'customer', 'account'] as const;
export type SubjectKind = (typeof SUBJECT_KINDS)[number];

export interface TimelineEntry {
  event_id: string;
  event_type: string;
  occurred_at: Instant;
  state: EventState;
  reason: string | null;
  /** Where it left the subscription. Null for an event that has no say, such as a payment. */
  status: Status | null;
  /** The plans granted after it, held ones included. */
  plans: string[];
}

export interface ExplainedSubscription {
  subscription_id: string;
  customer_id: string | null;
  account_id: string | null;
  resource: string | null;
  /** Null while no event of it has applied. */
  status: Status | null;
  is_entitled: boolean;
  /** The plans granted, held ones included. */
  plans: string[];
  /** The event behind its access. */
  event_id: string | null;
  reason: string;
  /** Why the site may see something else. `reason` ends with it. */
  caveat: string | null;
  /** Why it belongs to its account, or to none. */
  account_reason: string;
  /** Oldest first. */
  timeline: TimelineEntry[];
}

export interface ExplainedGrant extends GrantRecord {
  is_entitled: boolean;
}

export interface Explanation {
  id: string;
  kind: SubjectKind;
  /** Null for now. */
  at: Instant | null;
  is_entitled: boolean;
  plans: string[];
  reason: string;
  subscriptions: ExplainedSubscription[];
  grants: ExplainedGrant[];
}
