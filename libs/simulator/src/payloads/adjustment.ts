import { DEFAULT_TIME } from './defaults.js';
import { type Entity, relatedId } from './envelope.js';
import { UNIT_AMOUNT } from './price.js';
import { totals, totalsWithFee } from './totals.js';

export interface AdjustmentOptions {
  id: string;
  /** `refund`, `credit`, `chargeback`, `chargeback_warning`, or a `_reverse` of the last three. */
  action?: string;
  status?: 'pending_approval' | 'approved' | 'rejected' | 'reversed';
  type?: 'full' | 'partial';
  customerId?: string;
  subscriptionId?: string | null;
  transactionId?: string;
  reason?: string;
  updatedAt?: string;
}

export function adjustment(options: AdjustmentOptions): Entity {
  const { id, type = 'full', subscriptionId = null, updatedAt = DEFAULT_TIME } = options;
  const transactionId = options.transactionId ?? relatedId('txn', id);
  const subtotal = type === 'full' ? UNIT_AMOUNT : UNIT_AMOUNT / 2;
  return {
    id,
    action: options.action ?? 'refund',
    type,
    status: options.status ?? 'approved',
    transaction_id: transactionId,
    subscription_id: subscriptionId,
    customer_id: options.customerId ?? relatedId('ctm', subscriptionId ?? id),
    reason: options.reason ?? 'Requested by the buyer',
    credit_applied_to_balance: null,
    currency_code: 'USD',
    items: [
      {
        id: relatedId('adjitm', id),
        item_id: `${relatedId('txnitm', transactionId)}0`,
        type,
        amount: totals(subtotal).total,
        proration: null,
        totals: totals(subtotal),
      },
    ],
    totals: totalsWithFee(subtotal),
    payout_totals: totalsWithFee(subtotal),
    created_at: updatedAt,
    updated_at: updatedAt,
  };
}
