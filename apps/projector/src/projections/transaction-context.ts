import { accountOf } from '#domain/access/source';
import type { Adjustment } from '#domain/adjustment/fold-adjustment';
import type { TransactionContext } from '#domain/transaction/fold-transaction';
import { selectRows } from '../engine/derived-table.js';
import { idsOf } from '../engine/entity-batches.js';
import { foldHistory } from '../engine/fold-history.js';
import type { History, Surroundings } from '../engine/projection.js';
import { historyUntil, readHistories } from '../engine/read-histories.js';
import { SUBSCRIPTIONS } from './subscription.projection.js';

/** What the folds of these transactions need of their adjustments and their subscriptions. */
export async function readTransactionContexts(
  histories: readonly History[],
  { engine, tx, records, until }: Surroundings,
): Promise<TransactionContext[]> {
  const named = histories.flatMap(({ events }) =>
    events.flatMap(({ facts }) => facts.subscription_id ?? []),
  );
  const rows = await selectRows(
    tx,
    SUBSCRIPTIONS,
    ['subscription_id', 'account_id', 'resource'],
    [...new Set(named)],
  );
  const subscriptions = new Map(rows.map((row) => [row.subscription_id, accountOf(row)]));

  // The table only finds them. Its rows may be an older version's, and a missed refund gives a plan away.
  const ids = await idsOf(
    tx,
    'SELECT adjustment_id AS entity_id FROM paddle.adjustments WHERE transaction_id = ANY ($1)',
    [histories.map(({ entity_id }) => entity_id)],
  );
  const adjustments = new Map(histories.map(({ entity_id }) => [entity_id, [] as Adjustment[]]));
  for (const history of await readHistories(engine, tx, ids)) {
    const { folded } = foldHistory(engine, historyUntil(history, until), records);
    const adjustment = folded?.state as Adjustment | null | undefined;
    if (adjustment?.transaction_id) adjustments.get(adjustment.transaction_id)?.push(adjustment);
  }
  return histories.map(({ entity_id }) => ({
    subscriptions,
    adjustments: adjustments.get(entity_id)!,
  }));
}
