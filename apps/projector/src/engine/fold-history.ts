import type { SellerRecords } from '#domain/access/seller-records';
import type { Fold, Outcome } from '#domain/log/outcome';
import { noteSeveralCustomers } from '#domain/log/ownership';
import { sift } from '#domain/log/sift';
import type { History, Kinds, Surroundings } from './projection.js';

/** One entity, folded. */
export interface FoldedEntity<Folded extends Fold<unknown> = Fold<unknown>> extends History {
  /** Undefined if it is of no kind. */
  folded?: Folded;
  /** The outcomes of the events that the fold did not take. */
  ignored: Outcome[];
}

/** The one fold behind live projection, replay, reprojection and every preview of them. */
export function foldHistory(engine: Kinds, history: History, records: SellerRecords): FoldedEntity {
  const { projection, events } = history;
  const isFolded = (type: string): boolean =>
    !!projection && engine.projectionOf(type) === projection;
  const { counted, ignored } = sift(events, isFolded, records.environment);
  const folded = projection?.fold(counted, records, history.context);
  if (folded) noteSeveralCustomers(folded.outcomes);
  return { folded, ignored, ...history };
}

/** Gives each history what its fold needs to know of other entities. */
export async function addContexts(
  histories: readonly History[],
  surroundings: Surroundings,
): Promise<void> {
  for (const projection of new Set(histories.map((history) => history.projection))) {
    const ofKind = histories.filter((history) => history.projection === projection);
    const contexts = await projection?.contexts?.(ofKind, surroundings);
    contexts?.forEach((context, index) => (ofKind[index]!.context = context));
  }
}
