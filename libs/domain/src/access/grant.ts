import type { Instant } from '../instant.js';
import type { AccessSource, Account, Transition } from './source.js';

/** Access given by hand. */
export interface GrantTerms extends Account {
  grant_id: string;
  plan: string;
  quantity: number;
  ends_at: Instant;
}

export function grantStarted(grant: GrantTerms): Transition {
  return { before: null, after: grantSource(grant, true) };
}

export function grantEnded(grant: GrantTerms): Transition {
  return { before: grantSource(grant, true), after: grantSource(grant, false) };
}

export function grantSource(grant: GrantTerms, isRunning: boolean): AccessSource {
  const { grant_id, account_id, resource, plan, quantity, ends_at } = grant;
  return {
    grant_id,
    account_id,
    resource,
    is_entitled: isRunning,
    quantities: isRunning ? { [plan]: quantity } : {},
    current_period_end: ends_at,
  };
}
