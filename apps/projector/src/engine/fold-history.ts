import type { SellerRecords } from '#domain/access/seller-records';
import type { Fold, Outcome } from '#domain/log/outcome';
import { sift } from '#domain/log/sift';
import type { Engine } from './engine.js';
import type { History } from './read-histories.js';

/** One entity, folded. */
export interface FoldedEntity<Folded extends Fold<unknown> = Fold<unknown>> extends History {
  /** Undefined if it is of no kind. */
  folded?: Folded;
  /** The outcomes of the events that the fold did not take. */
  ignored: Outcome[];
}

/** The one fold behind live projection, replay, reprojection and every preview of them. */
export function foldHistory(
  engine: Engine,
  history: History,
  records: SellerRecords,
): FoldedEntity {
  const { projection, events } = history;
  const isFolded = (type: string): boolean =>
    !!projection && engine.projectionOf(type) === projection;
  const { counted, ignored } = sift(events, isFolded, records.environment);
  return { folded: projection?.fold(counted, records), ignored, ...history };
}
