import { relatedId } from './envelope.js';
import { type ItemOptions, product, UNIT_AMOUNT } from './price.js';
import { type Amounts, TAX_RATE, totalsWithDiscount, withTax } from './totals.js';

/** An item on a transaction. */
export interface LineOptions extends ItemOptions {
  /** What one unit costs here before tax, if not its list `amount`: in yen, or 0 in a trial. */
  charged?: number;
  /** Taken off each unit before tax, in minor units. */
  discount?: number;
}

/** The lines of `txn_7` are `txnitm_70`, `txnitm_71` and so on, once it is no longer a draft. */
export function lineId(transactionId: string, index = 0): string {
  return `${relatedId('txnitm', transactionId)}${index}`;
}

export function lineAmounts(line: LineOptions, quantity = line.quantity ?? 1): Amounts {
  const unit = line.charged ?? line.amount ?? UNIT_AMOUNT;
  return withTax(unit * quantity, (line.discount ?? 0) * quantity);
}

/** An entry of `details.line_items`, which has the id and the amounts but no billing cycle. */
export function lineItem(id: string, line: LineOptions): object {
  return {
    id,
    price_id: line.priceId,
    quantity: line.quantity ?? 1,
    tax_rate: String(TAX_RATE),
    unit_totals: totalsWithDiscount(lineAmounts(line, 1)),
    totals: totalsWithDiscount(lineAmounts(line)),
    product: product(line),
  };
}
