import { type Adjustment, isWhole } from '../adjustment/fold-adjustment.js';
import type { OneTimeLine } from './read-transaction.js';

/** A credit lowers an invoice, and returns nothing. A warning's money has gone back already. */
const RETURNING = ['refund', 'chargeback', 'chargeback_warning'];

/**
 * The adjustments by which money has gone back and stayed there. A reversal is a new adjustment
 * that does not name its original, and the original may or may not be marked `reversed`. So each
 * reversal pairs with a marked one of its action, or else with the oldest.
 */
export function standingReturns(adjustments: readonly Adjustment[]): Adjustment[] {
  const oldestFirst = adjustments.toSorted((a, b) =>
    `${a.first_occurred_at}${a.adjustment_id}` < `${b.first_occurred_at}${b.adjustment_id}`
      ? -1
      : 1,
  );
  const having = (action: string, status: string): Adjustment[] =>
    oldestFirst.filter((one) => one.action === action && one.status === status);
  return RETURNING.flatMap((action) => {
    const unpaired =
      having(`${action}_reverse`, 'approved').length - having(action, 'reversed').length;
    return having(action, 'approved').slice(Math.max(unpaired, 0));
  });
}

/** Refunded tax counts toward a line's sum, though alone it ends nothing. */
export function isReturned(
  { line_id, total }: OneTimeLine,
  returns: readonly Adjustment[],
): boolean {
  const items = returns
    .flatMap(({ items }) => items)
    .filter((item) => line_id !== null && item.line_id === line_id);
  if (returns.some(isWhole) || items.some(({ type }) => type === 'full')) return true;
  if (!total || total < 0 || items.every(({ type }) => type === 'tax')) return false;
  return sumOfAmounts(items) >= total;
}

export function sumOfAmounts(parts: readonly { amount: number | null }[]): number {
  return parts.reduce((sum, { amount }) => sum + (amount ?? 0), 0);
}
