import { parseInstant } from '../instant.js';
import { asId, asObject, type JsonObject, quote } from '../json.js';
import type { EntityFacts } from '../log/replay-order.js';

/** What one event says of a refund, a credit or a chargeback. */
export interface AdjustmentFacts extends EntityFacts {
  action: string | null;
  type: string | null;
  transaction_id: string | null;
  /** In the currency's smallest unit, as Paddle spells it. */
  amount: string | null;
  currency_code: string | null;
  /** Returns only tax, as when a buyer adds a VAT number. */
  is_tax_only: boolean;
}

export function readAdjustment(data: JsonObject): AdjustmentFacts {
  const bad = ['id', 'action', 'status'].find((field) => !asId(data[field]));
  const items = Array.isArray(data.items) ? data.items.map(asObject) : [];
  return {
    problem: bad && `The adjustment cannot be read: its ${bad} is ${quote(data[bad])}.`,
    status: asId(data.status),
    updated_at: parseInstant(data.updated_at),
    action: asId(data.action),
    type: asId(data.type),
    transaction_id: asId(data.transaction_id),
    subscription_id: asId(data.subscription_id),
    customer_id: asId(data.customer_id),
    amount: asId(asObject(data.totals).total),
    currency_code: asId(data.currency_code),
    is_tax_only: items.length > 0 && items.every((item) => item.type === 'tax'),
  };
}
