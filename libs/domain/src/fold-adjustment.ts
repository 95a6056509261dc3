import type { LedgerEvent } from './event.js';
import type { Instant } from './instant.js';
import { failureFlags, type Flag, type Outcome } from './outcome.js';
import type { AdjustmentFacts } from './read-adjustment.js';
import { inReplayOrder } from './replay-order.js';

/** A row of `paddle.adjustments`. Money going back is flagged, and revokes nothing. */
export type Adjustment = AdjustmentFacts['details'] & {
  adjustment_id: string;
  status: string | null;
  first_occurred_at: Instant;
};

export interface FoldedAdjustment {
  outcomes: Outcome[];
  adjustment: Adjustment | null;
  flags: Flag[];
}

export function foldAdjustment(events: readonly LedgerEvent<AdjustmentFacts>[]): FoldedAdjustment {
  const ordered = inReplayOrder(events);
  const outcomes = ordered.map((event): Outcome => {
    const { problem } = event.facts;
    return { event, state: problem ? 'failed' : 'applied', reason: problem ?? null };
  });

  const readable = ordered.filter(({ facts }) => !facts.problem);
  const [first, last] = [readable[0], readable.at(-1)];
  const adjustment = first &&
    last && {
      adjustment_id: last.entity_id,
      status: last.facts.status,
      first_occurred_at: first.occurred_at,
      ...last.facts.details,
    };
  return { outcomes, adjustment: adjustment ?? null, flags: failureFlags(outcomes) };
}
