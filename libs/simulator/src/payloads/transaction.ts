import { contact } from './buyer.js';
import { DEFAULT_ITEMS, DEFAULT_PERIOD_END, DEFAULT_TIME } from './defaults.js';
import { type Entity, relatedId } from './envelope.js';
import { type ItemOptions, price, product, UNIT_AMOUNT } from './price.js';
import { TAX_RATE_TEXT, totals, totalsWithFee } from './totals.js';

export interface TransactionOptions {
  id: string;
  /** Null for a draft, which has no customer yet. */
  customerId?: string | null;
  subscriptionId?: string | null;
  status?: 'draft' | 'ready' | 'billed' | 'paid' | 'completed' | 'canceled' | 'past_due';
  items?: readonly ItemOptions[];
  cardholderName?: string;
  updatedAt?: string;
  periodStart?: string;
  periodEnd?: string;
  customData?: object | null;
}

export function transaction(options: TransactionOptions): Entity {
  const { id, status = 'completed', updatedAt = DEFAULT_TIME } = options;
  const { customerId = relatedId('ctm', id) } = options;
  const items: readonly ItemOptions[] = options.items ?? DEFAULT_ITEMS;
  const subtotal = items.reduce((sum, item) => sum + amountOf(item), 0);
  const { total } = totals(subtotal);
  const isPaid = status === 'paid' || status === 'completed';
  const wasCharged = isPaid || status === 'past_due';
  const adjusted = { ...totalsWithFee(subtotal), grand_total: total };
  const whole = {
    ...adjusted,
    discount: '0',
    credit: '0',
    credit_to_balance: '0',
    balance: isPaid ? '0' : total,
  };
  const payment = {
    payment_attempt_id: relatedId('attempt', id),
    stored_payment_method_id: relatedId('stored', id),
    payment_method_id: relatedId('paymtd', id),
    amount: total,
    status: isPaid ? 'captured' : 'error',
    error_code: isPaid ? null : 'not_enough_balance',
    method_details: {
      type: 'card',
      card: {
        type: 'mastercard',
        last4: '4444',
        expiry_month: 12,
        expiry_year: 2035,
        cardholder_name: options.cardholderName ?? contact(customerId ?? id).name,
      },
    },
    created_at: updatedAt,
    captured_at: isPaid ? updatedAt : null,
  };

  return {
    id,
    status,
    customer_id: customerId,
    address_id: customerId && relatedId('add', customerId),
    business_id: null,
    subscription_id: options.subscriptionId ?? null,
    invoice_id: isPaid ? relatedId('inv', id) : null,
    invoice_number: isPaid ? `100-${id.slice(-5)}` : null,
    origin: 'web',
    currency_code: 'USD',
    collection_mode: 'automatic',
    discount_id: null,
    billing_details: null,
    billing_period: {
      starts_at: options.periodStart ?? DEFAULT_TIME,
      ends_at: options.periodEnd ?? DEFAULT_PERIOD_END,
    },
    items: items.map((item) => ({
      price: price(item),
      quantity: item.quantity ?? 1,
      proration: null,
    })),
    details: {
      tax_rates_used: [{ tax_rate: TAX_RATE_TEXT, totals: { ...totals(subtotal), discount: '0' } }],
      totals: whole,
      adjusted_totals: adjusted,
      payout_totals: isPaid ? whole : null,
      line_items: items.map((item, index) => ({
        id: `${relatedId('txnitm', id)}${index}`,
        price_id: item.priceId,
        quantity: item.quantity ?? 1,
        tax_rate: TAX_RATE_TEXT,
        unit_totals: { ...totals(UNIT_AMOUNT), discount: '0' },
        totals: { ...totals(amountOf(item)), discount: '0' },
        product: product(item),
      })),
    },
    payments: wasCharged ? [payment] : [],
    checkout: { url: `https://www.example.com/checkout?_ptxn=${id}` },
    custom_data: options.customData ?? null,
    created_at: updatedAt,
    updated_at: updatedAt,
    billed_at: wasCharged || status === 'billed' ? updatedAt : null,
    revised_at: null,
  };
}

function amountOf(item: ItemOptions): number {
  return UNIT_AMOUNT * (item.quantity ?? 1);
}
