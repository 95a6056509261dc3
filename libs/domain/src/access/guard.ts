import {
  type AccessSource,
  isDecrease,
  type Quantities,
  type QuantityChange,
  quantityChanges,
} from './source.js';

/** What a source stands to lose by a catalog change. A paused subscription has a stake too. */
export interface Stake {
  source: AccessSource;
  /** The plans that its own prices give. */
  own: Quantities;
  held: Quantities;
  /** Its unmapped prices, each with the plans that it holds. */
  holders: ReadonlyMap<string, readonly string[]>;
}

/**
 * What a catalog change takes, and so needs force for. A plan that stays only as a held one counts,
 * or a second change could end it unforced. A hold may end because its price has been mapped, as
 * long as some plan is left.
 */
export function takenFrom(before: Stake, after: Stake | undefined): QuantityChange[] {
  const { own = {}, held = {}, holders } = after ?? {};
  const isReleased = (plan: string): boolean =>
    Object.keys(own).length > 0 &&
    [...before.holders].every(([price, plans]) => !plans.includes(plan) || !holders?.has(price));
  return [
    ...quantityChanges(before.own, own),
    ...quantityChanges(before.held, { ...held, ...own }).filter(({ plan }) => !isReleased(plan)),
  ].filter(isDecrease);
}
