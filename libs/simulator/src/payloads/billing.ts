export interface BillingOptions {
  currencyCode?: string;
  /** `manual` is by invoice. */
  collectionMode?: 'automatic' | 'manual';
}

const INVOICE_TERMS = {
  enable_checkout: false,
  payment_terms: { interval: 'day', frequency: 30 },
  purchase_order_number: 'PO-1',
  additional_information: null,
};

/** The fields in which a subscription or a transaction says how it is paid. */
export function billing({ currencyCode = 'USD', collectionMode = 'automatic' }: BillingOptions): {
  currency_code: string;
  collection_mode: string;
  billing_details: object | null;
} {
  return {
    currency_code: currencyCode,
    collection_mode: collectionMode,
    billing_details: collectionMode === 'manual' ? INVOICE_TERMS : null,
  };
}
