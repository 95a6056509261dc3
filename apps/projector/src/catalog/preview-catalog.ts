import { type AccessShift, shiftOf } from '#domain/access';
import type { Catalog } from '#domain/catalog';
import { fold } from '#domain/fold';
import type { Connection } from '#infra/database/connection';
import { readHistories } from '../projection/read-histories.js';
import { readSellerRecords } from '../projection/read-seller-records.js';

export interface CatalogShift extends AccessShift {
  /** The lost plans that were not merely held. Any of these needs `force`. */
  taken_plans: string[];
}

/** What these subscriptions would gain and lose under another catalog. It writes nothing. */
export async function previewCatalog(
  tx: Connection,
  subscriptionIds: readonly string[],
  catalog: Catalog,
): Promise<CatalogShift[]> {
  const histories = [...(await readHistories(tx, subscriptionIds, false)).values()];
  const records = await readSellerRecords(tx, histories.flat());

  return histories.flatMap((history) => {
    const before = fold(history, records).subscription;
    const after = fold(history, { ...records, catalog }).subscription;
    const shift = shiftOf({ before, after });
    if (!shift) return [];
    return {
      ...shift,
      taken_plans: shift.lost_plans.filter((plan) => before?.plans.includes(plan)),
    };
  });
}
