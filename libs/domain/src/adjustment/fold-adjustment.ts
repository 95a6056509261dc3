import type { Instant } from '../instant.js';
import type { LedgerEvent } from '../log/event.js';
import { failureFlags, type Fold, plainOutcome } from '../log/outcome.js';
import { inReplayOrder } from '../log/replay-order.js';
import type { AdjustmentFacts } from './read-adjustment.js';

/** A refund, a credit or a chargeback as it stands. */
export interface Adjustment extends Omit<
  AdjustmentFacts,
  'problem' | 'token' | 'created_at' | 'updated_at'
> {
  adjustment_id: string;
  first_occurred_at: Instant;
}

export function foldAdjustment(events: readonly LedgerEvent<AdjustmentFacts>[]): Fold<Adjustment> {
  const ordered = inReplayOrder(events);
  const outcomes = ordered.map(plainOutcome);
  const readable = ordered.filter(({ facts }) => !facts.problem);
  const [first, last] = [readable[0], readable.at(-1)];
  if (!first || !last) return { state: null, outcomes, flags: failureFlags(outcomes) };

  // A snapshot's own time is only when it was fetched.
  const first_occurred_at =
    (first.source === 'snapshot' && first.facts.created_at) || first.occurred_at;
  const state = { adjustment_id: last.entity_id, first_occurred_at, ...last.facts };
  return { state, outcomes, flags: failureFlags(outcomes) };
}

/** As when a buyer adds a VAT number. */
export function isTaxOnly({ items }: Adjustment): boolean {
  return items.length > 0 && items.every((item) => item.type === 'tax');
}

/** Whether it covers every line of its transaction. */
export function isWhole(adjustment: Adjustment): boolean {
  return adjustment.type === 'full' && !isTaxOnly(adjustment);
}
