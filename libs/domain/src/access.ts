import type { Instant } from './instant.js';
import type { Status } from './subscription.js';

/** The part of a subscription that a site acts on. */
export interface Access {
  subscription_id: string;
  customer_id: string;
  account_id: string | null;
  resource: string | null;
  /** Null once the row is gone. */
  status: Status | null;
  is_entitled: boolean;
  quantities: Record<string, number>;
  current_period_end?: Instant | null;
}

/** A subscription before and after a refold. At least one side exists. */
export interface Transition {
  before: Access | null;
  after: Access | null;
}

/** What the change feed says of one subscription. */
export interface Change extends Access {
  plans: string[];
  previous: Omit<Change, 'previous'> | null;
}

/** Whose a subscription is. */
export type Holder = Pick<Access, 'customer_id' | 'account_id' | 'resource'>;

/** Who gains or loses what. */
export interface AccessShift extends Holder {
  subscription_id: string;
  /** Who had its access before, if that was someone else. */
  moved_from: Holder | null;
  access: 'gained' | 'lost' | 'same';
  gained_plans: string[];
  lost_plans: string[];
}

/** The feed's row for this transition, or null if the site would see no difference. */
export function changeOf({ before, after }: Transition): Change | null {
  if (before && after && isSameAccess(before, after)) return null;
  const now = after ?? (before && { ...before, status: null, is_entitled: false, quantities: {} });
  return now && { previous: before && describe(before), ...describe(now) };
}

/** Null if everyone keeps the access and the plans that they had. */
export function shiftOf({ before, after }: Transition): AccessShift | null {
  const known = after ?? before;
  if (!known) return null;
  const [had, has] = [grantedPlans(before), grantedPlans(after)];
  const gained_plans = has.filter((plan) => !had.includes(plan));
  const lost_plans = had.filter((plan) => !has.includes(plan));
  const [was, is] = [before?.is_entitled ?? false, after?.is_entitled ?? false];
  const moved_from = before?.is_entitled && !isSameHolder(before, known) ? holderOf(before) : null;
  if (was === is && !moved_from && gained_plans.length + lost_plans.length === 0) return null;

  const access = was === is ? 'same' : is ? 'gained' : 'lost';
  return Object.assign(noShift(known), { moved_from, access, gained_plans, lost_plans });
}

/** The shift of a subscription for which nothing changes. */
export function noShift({
  subscription_id,
  customer_id,
  account_id,
  resource,
}: Access): AccessShift {
  return {
    subscription_id,
    customer_id,
    account_id,
    resource,
    moved_from: null,
    access: 'same',
    gained_plans: [],
    lost_plans: [],
  };
}

function holderOf({ customer_id, account_id, resource }: Holder): Holder {
  return { customer_id, account_id, resource };
}

function isSameHolder(a: Holder, b: Holder): boolean {
  return (
    a.customer_id === b.customer_id && a.account_id === b.account_id && a.resource === b.resource
  );
}

function isSameAccess(a: Access, b: Access): boolean {
  const plans = Object.keys(a.quantities);
  return (
    a.status === b.status &&
    a.is_entitled === b.is_entitled &&
    isSameHolder(a, b) &&
    (a.current_period_end ?? null) === (b.current_period_end ?? null) &&
    plans.length === Object.keys(b.quantities).length &&
    plans.every((plan) => a.quantities[plan] === b.quantities[plan])
  );
}

function describe(access: Access): Omit<Change, 'previous'> {
  return {
    subscription_id: access.subscription_id,
    customer_id: access.customer_id,
    account_id: access.account_id,
    resource: access.resource,
    status: access.status,
    is_entitled: access.is_entitled,
    plans: grantedPlans(access),
    quantities: access.quantities,
    current_period_end: access.current_period_end ?? null,
  };
}

function grantedPlans(access: Access | null): string[] {
  return access?.is_entitled ? Object.keys(access.quantities).sort() : [];
}
