import type { Item, Step } from '../history/lifecycle.js';
import type { Catalog } from '../prices.js';

export type Items = Pick<Step, 'items'>;

export function plansOf({ items }: Items, catalog: Catalog): string[] {
  return [...new Set(items.flatMap((item) => planOf(item, catalog) ?? []))].sort();
}

/**
 * A plan that has vanished is held if, at every step since, there has been an unmapped item that
 * arrived later than the plan's own item did. A hold that has ended does not come back.
 */
export function heldPlans(life: readonly Items[], catalog: Catalog): string[] {
  /** The step since which an item of this step has been there without a break. */
  const arrival = ({ priceId }: Item, step: number): number =>
    life
      .slice(0, step)
      .findLastIndex(({ items }) => items.every((item) => item.priceId !== priceId)) + 1;

  function isHeld(plan: string): boolean {
    const last = life.findLastIndex((step) => plansOf(step, catalog).includes(plan));
    const own = life[last]!.items.filter((item) => planOf(item, catalog) === plan);
    const since = Math.min(...own.map((item) => arrival(item, last)));
    const holdsAt = ({ items }: Items, step: number): boolean =>
      items.some((item) => !planOf(item, catalog) && arrival(item, step) > since);
    return (
      last < life.length - 1 && life.every((items, step) => step <= last || holdsAt(items, step))
    );
  }

  return plansOf({ items: life.flatMap((step) => step.items) }, catalog).filter(isHeld);
}

/** How many of a plan's items there were when there last were any. */
export function lastQuantity(plan: string, life: readonly Items[], catalog: Catalog): number {
  const { items } = life.findLast((step) => plansOf(step, catalog).includes(plan))!;
  const own = items.filter((item) => planOf(item, catalog) === plan);
  return own.reduce((sum, item) => sum + item.quantity, 0);
}

function planOf(item: Item, catalog: Catalog): string | undefined {
  return catalog[item.priceId] ?? catalog[item.productId];
}
