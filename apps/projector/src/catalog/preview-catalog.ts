import { type AccessShift, noShift, shiftOf } from '#domain/access';
import type { Catalog } from '#domain/catalog';
import { fold } from '#domain/fold';
import type { Connection } from '#infra/database/connection';
import { readHistories } from '../projection/read-histories.js';
import { readSellerRecords } from '../projection/read-seller-records.js';

export interface CatalogShift extends AccessShift {
  /**
   * The plans that its prices would give no longer. Any of these needs `force`, even one that stays
   * as a held plan, since the next edit could drop that freely.
   */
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
    if (!before?.is_entitled) return [];
    const shift = shiftOf({ before, after });
    const taken_plans = before.plans.filter((plan) => !after?.plans.includes(plan));
    if (!shift && taken_plans.length === 0) return [];
    return Object.assign(shift ?? noShift(before), { taken_plans });
  });
}
