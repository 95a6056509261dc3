import { type Instant, parseInstant } from './instant.js';
import { asId, asObject, type JsonObject, quote } from './json.js';

/** What one event says of a refund, a credit or a chargeback. */
export interface AdjustmentFacts {
  kind: 'adjustment';
  problem?: string;
  status: string | null;
  updated_at: Instant | null;
  details: {
    action: string | null;
    type: string | null;
    transaction_id: string | null;
    subscription_id: string | null;
    customer_id: string | null;
    /** In the currency's smallest unit, as Paddle spells it. */
    amount: string | null;
    currency_code: string | null;
  };
}

export function readAdjustment(data: JsonObject): AdjustmentFacts {
  const bad = ['id', 'action', 'status'].find((field) => !asId(data[field]));
  return {
    kind: 'adjustment',
    problem: bad && `The adjustment cannot be read: its ${bad} is ${quote(data[bad])}.`,
    status: asId(data.status),
    updated_at: parseInstant(data.updated_at),
    details: {
      action: asId(data.action),
      type: asId(data.type),
      transaction_id: asId(data.transaction_id),
      subscription_id: asId(data.subscription_id),
      customer_id: asId(data.customer_id),
      amount: asId(asObject(data.totals).total),
      currency_code: asId(data.currency_code),
    },
  };
}
