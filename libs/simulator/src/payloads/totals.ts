const TAX_RATE = 0.1;
const FEE_RATE = 0.05;

export const TAX_RATE_TEXT = String(TAX_RATE);

/** Paddle writes amounts as strings of cents. */
export function totals(subtotal: number): Record<'subtotal' | 'tax' | 'total', string> {
  const tax = Math.round(subtotal * TAX_RATE);
  return { subtotal: String(subtotal), tax: String(tax), total: String(subtotal + tax) };
}

export function totalsWithFee(subtotal: number): Record<string, string> {
  const fee = Math.round(subtotal * FEE_RATE);
  return {
    ...totals(subtotal),
    fee: String(fee),
    earnings: String(subtotal - fee),
    currency_code: 'USD',
  };
}
