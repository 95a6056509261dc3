import type { SellerRecords } from '#domain/access/seller-records';
import type { Transition } from '#domain/access/source';
import type { Connection } from '#infra/database/connection';
import type { Engine } from './engine.js';
import { addContexts, foldHistory } from './fold-history.js';
import { readHistories } from './read-histories.js';
import { readSellerRecords } from './read-seller-records.js';
import { refold, type Refolded } from './refold.js';
import { rowsIn, type StoreOptions } from './store-entities.js';

/** What a refold of these entities would change. It reads one snapshot, and writes nothing. */
export function previewRefold(
  engine: Engine,
  entityIds: readonly string[],
  options: Omit<StoreOptions, 'isDryRun'>,
): Promise<Refolded> {
  return engine.database.transaction(
    (tx) => refold(engine, tx, entityIds, { ...options, isDryRun: true }),
    {
      isReadOnly: true,
      isByKey: true,
    },
  );
}

/**
 * What an amendment of the seller's records would do by itself. Both sides are folded, so work
 * that is queued counts as done, and the answer does not depend on how far a projector has got.
 */
export async function previewAmendment(
  engine: Engine,
  tx: Connection,
  entityIds: readonly string[],
  amend: (records: SellerRecords) => SellerRecords,
): Promise<Transition[]> {
  const histories = await readHistories(engine, tx, entityIds);
  const records = await readSellerRecords(tx, histories);
  await addContexts(histories, { engine, tx, records });
  const amended = amend(records);
  return histories.flatMap((history) => {
    const [before, after] = [records, amended].map((each) =>
      rowsIn(foldHistory(engine, history, each)),
    );
    return history.projection?.transitions?.(before!, after!) ?? [];
  });
}
