export const TAX_RATE = 0.1;
const FEE_RATE = 0.05;

/** In minor units. The subtotal is before discount and tax. */
export interface Amounts {
  subtotal: number;
  discount: number;
  tax: number;
  total: number;
}

export function withTax(subtotal: number, discount = 0): Amounts {
  const tax = Math.round((subtotal - discount) * TAX_RATE);
  return { subtotal, discount, tax, total: subtotal - discount + tax };
}

export function sumOf(parts: readonly Amounts[]): Amounts {
  const sum = (name: keyof Amounts): number => parts.reduce((sum, part) => sum + part[name], 0);
  return {
    subtotal: sum('subtotal'),
    discount: sum('discount'),
    tax: sum('tax'),
    total: sum('total'),
  };
}

/** Paddle writes amounts as strings. */
export function totals({ subtotal, tax, total }: Amounts): Record<string, string> {
  return { subtotal: String(subtotal), tax: String(tax), total: String(total) };
}

export function totalsWithDiscount(amounts: Amounts): Record<string, string> {
  return { ...totals(amounts), discount: String(amounts.discount) };
}

/** How what is left after tax is split between Paddle and the seller. */
export function shares({ tax, total }: Amounts): Record<'fee' | 'earnings', string> {
  const fee = Math.round((total - tax) * FEE_RATE);
  return { fee: String(fee), earnings: String(total - tax - fee) };
}
