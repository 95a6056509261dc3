import { type Adjustment, foldAdjustment } from '#domain/adjustment/fold-adjustment';
import { type AdjustmentFacts, readAdjustment } from '#domain/adjustment/read-adjustment';
import type { Fold } from '#domain/log/outcome';
import type { DerivedTable } from '../engine/derived-table.js';
import { fills, type Projection } from '../engine/projection.js';

const ADJUSTMENTS: DerivedTable<Adjustment> = {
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
  },
};

export const ADJUSTMENT: Projection<AdjustmentFacts, Fold<Adjustment>> = {
  kind: 'adjustment',
  version: 1,
  eventTypes: ['adjustment.created', 'adjustment.updated'],
  read: readAdjustment,
  fold: foldAdjustment,
  tables: [fills(ADJUSTMENTS, (adjustment) => [adjustment])],
  touches: (adjustments) => adjustments.flatMap(({ transaction_id }) => transaction_id ?? []),
};
