import type { Catalog } from '../catalog/catalog.js';
import { withIncluded } from '../catalog/plans.js';
import type { Instant } from '../instant.js';
import type { Stake } from './guard.js';
import type { Account, Transition } from './source.js';

/** Access given by hand. */
export interface GrantTerms extends Account {
  grant_id: string;
  plan: string;
  quantity: number;
  ends_at: Instant;
}

export function grantStarted(grant: GrantTerms, catalog: Catalog): Transition {
  return { before: null, after: grantStake(grant, catalog).source };
}

export function grantEnded(grant: GrantTerms, catalog: Catalog): Transition {
  const before = grantStake(grant, catalog).source;
  return { before, after: { ...before, is_entitled: false, quantities: {} } };
}

/** A grant while it runs. */
export function grantStake(grant: GrantTerms, catalog: Catalog): Stake {
  const { grant_id, account_id, resource, plan, quantity, ends_at } = grant;
  const own = { [plan]: quantity };
  const quantities = withIncluded(own, catalog);
  const source = {
    grant_id,
    account_id,
    resource,
    is_entitled: true,
    quantities,
    current_period_end: ends_at,
  };
  return { source, hasAccess: true, own };
}
