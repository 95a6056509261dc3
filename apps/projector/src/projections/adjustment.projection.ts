import {
  type Adjustment,
  foldAdjustment,
  isTaxOnly,
  isWhole,
} from '#domain/adjustment/fold-adjustment';
import { type AdjustmentFacts, readAdjustment } from '#domain/adjustment/read-adjustment';
import type { Fold } from '#domain/log/outcome';
import { type DerivedTable, selectRows } from '../engine/derived-table.js';
import { fills, type Projection } from '../engine/projection.js';

interface AdjustmentRow extends Omit<Adjustment, 'items' | 'amount'> {
  amount: string | null;
  is_tax_only: boolean;
  /** The lines that it returns more than tax of. Null for all of them, or if it does not say. */
  line_ids: string[] | null;
}

const ADJUSTMENTS: DerivedTable<AdjustmentRow> = {
  name: 'adjustments',
  key: ['adjustment_id'],
  columns: {
    adjustment_id: 'text',
    action: 'text',
    status: 'text',
    type: 'text',
    transaction_id: 'text',
    subscription_id: 'text',
    customer_id: 'text',
    amount: 'text',
    currency_code: 'text',
    first_occurred_at: 'timestamptz',
    is_tax_only: 'boolean',
    line_ids: 'text[]',
  },
};

export const ADJUSTMENT: Projection<AdjustmentFacts, Fold<Adjustment>> = {
  kind: 'adjustment',
  version: 1,
  eventTypes: ['adjustment.created', 'adjustment.updated'],
  read: readAdjustment,
  fold: foldAdjustment,
  tables: [fills(ADJUSTMENTS, (adjustment) => [rowOf(adjustment)])],
  async touches(tx, ids) {
    const rows = await selectRows(tx, ADJUSTMENTS, ['transaction_id'], ids);
    return rows.flatMap((row) => row.transaction_id ?? []);
  },
};

function rowOf(adjustment: Adjustment): AdjustmentRow {
  const lineIds = adjustment.items.flatMap(({ type, line_id }) =>
    type === 'tax' ? [] : (line_id ?? []),
  );
  return {
    ...adjustment,
    amount: adjustment.amount?.toString() ?? null,
    is_tax_only: isTaxOnly(adjustment),
    line_ids: isWhole(adjustment) || lineIds.length === 0 ? null : lineIds,
  };
}
