import type { Catalog, Quantities } from '../catalog/catalog.js';
import { featuresLost, withIncluded } from '../catalog/plans.js';
import { type AccessSource, isDecrease, type QuantityChange, quantityChanges } from './source.js';

/** What a source stands to lose by a catalog change. A paused subscription has a stake too. */
export interface Stake {
  source: AccessSource;
  /** Whether it gives access, or would once resumed. */
  hasAccess: boolean;
  /** The plans that its own prices give, and those that it holds, without what they include. */
  own: Quantities;
  held?: Quantities;
  /** Its unmapped prices, each with the plans that it holds. */
  heldByPrice?: ReadonlyMap<string, readonly string[]>;
}

/** What a catalog change takes from one source. The site may not see it yet, or only as a hold. */
export interface Taken {
  needs_force: boolean;
  taken: QuantityChange[];
  taken_features: string[];
}

export const NOTHING_TAKEN: Taken = { needs_force: false, taken: [], taken_features: [] };

/**
 * A plan that would remain only as a held one counts as taken, or a second change could end it without force.
 * A hold may end because its price is now mapped or ignored, as long as some plan is left.
 */
export function takenFrom(
  before: Stake,
  from: Catalog,
  after: Stake | undefined,
  to: Catalog,
): Taken {
  const { hasAccess = false, own = {}, held = {}, heldByPrice } = after ?? {};
  const isReleased = (plan: string): boolean =>
    Object.keys(own).length > 0 &&
    [...(before.heldByPrice ?? [])].every(
      ([price, plans]) => !plans.includes(plan) || !heldByPrice?.has(price),
    );
  const stillDue = Object.fromEntries(
    Object.entries(before.held ?? {}).filter(([plan]) => !isReleased(plan)),
  );

  const had = withIncluded({ ...stillDue, ...before.own }, from);
  const has = withIncluded({ ...held, ...own }, to);
  const ofOwn = quantityChanges(withIncluded(before.own, from), withIncluded(own, to));
  const decreases = [...ofOwn, ...quantityChanges(had, has)].filter(isDecrease);
  const taken = [...new Map(decreases.map((change) => [change.plan, change])).values()];
  const taken_features = featuresLost(Object.keys(had), from, Object.keys(has), to);
  const needs_force = (before.hasAccess && !hasAccess) || taken.length + taken_features.length > 0;
  return { needs_force, taken, taken_features };
}
