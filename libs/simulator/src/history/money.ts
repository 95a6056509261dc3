import { type LineOptions, UNIT_AMOUNT } from '../payloads.js';

/** An item of the simulated seller's, on a transaction. */
export type SoldItem = LineOptions & { productId: string };

/** How often each is paid in. The yen has no decimals. */
export const CURRENCIES = { USD: 80, JPY: 20 };

const YEN_PER_CENT = 1.5;

/** The item as it is charged in this currency. Its list price stays in dollars. */
export function chargedIn(currencyCode: string, item: SoldItem): SoldItem & { charged: number } {
  const cents = item.amount ?? UNIT_AMOUNT;
  return { ...item, charged: currencyCode === 'JPY' ? Math.round(cents * YEN_PER_CENT) : cents };
}

export function freeOfCharge(item: SoldItem): SoldItem {
  return { ...item, charged: 0 };
}
