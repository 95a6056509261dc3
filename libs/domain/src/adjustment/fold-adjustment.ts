import type { Instant } from '../instant.js';
import type { LedgerEvent } from '../log/event.js';
import { failureFlags, type Fold, type Outcome } from '../log/outcome.js';
import { inReplayOrder } from '../log/replay-order.js';
import type { AdjustmentFacts } from './read-adjustment.js';

/** A row of `paddle.adjustments`. Money going back is flagged, and revokes nothing. */
export interface Adjustment extends Omit<AdjustmentFacts, 'problem' | 'token' | 'updated_at'> {
  adjustment_id: string;
  first_occurred_at: Instant;
}

export function foldAdjustment(events: readonly LedgerEvent<AdjustmentFacts>[]): Fold<Adjustment> {
  const ordered = inReplayOrder(events);
  const outcomes = ordered.map((event): Outcome => {
    const { problem } = event.facts;
    return { event, state: problem ? 'failed' : 'applied', reason: problem ?? null };
  });

  const readable = ordered.filter(({ facts }) => !facts.problem);
  const [first, last] = [readable[0], readable.at(-1)];
  const state = first &&
    last && { adjustment_id: last.entity_id, first_occurred_at: first.occurred_at, ...last.facts };
  return { state: state ?? null, outcomes, flags: failureFlags(outcomes) };
}
