import type { Moment } from '../history/moment.js';
import type { Offer } from '../offer.js';
import { lastQuantity } from './plans.js';
import type { TruePurchase } from './sale.js';
import { trueRow, withoutIgnored } from './subscription.js';

/** What one subscription or purchase gives, under the names of the columns of `paddle.changes`. */
export interface TrueAccess {
  subscription_id: string | null;
  transaction_id: string | null;
  price_id: string | null;
  customer_id: string;
  /** In place of `account_id` and `resource`. */
  ledger_token: string | null;
  status: string;
  is_entitled: boolean;
  /** Held and included plans too. */
  quantities: Record<string, number>;
}

export function subscriptionAccess(now: Moment, offer: Offer): TrueAccess {
  const { subscription_id, customer_id, status, is_entitled, plans, held_plans } = trueRow(
    now,
    offer,
  );
  const life = withoutIgnored(now.life, offer);
  const own = is_entitled ? [...plans, ...held_plans] : [];
  return {
    subscription_id,
    transaction_id: null,
    price_id: null,
    customer_id,
    ledger_token: now.customData?.ledger_token ?? null,
    status,
    is_entitled,
    quantities: granted(own, (plan) => lastQuantity(plan, life, offer.catalog), offer),
  };
}

export function purchaseAccess(purchase: TruePurchase, offer: Offer): TrueAccess {
  const { transaction_id, price_id, customer_id, ledger_token, plan, is_refunded } = purchase;
  const own = plan === null || is_refunded ? [] : [plan];
  return {
    subscription_id: null,
    transaction_id,
    price_id,
    customer_id,
    ledger_token,
    status: is_refunded ? 'refunded' : 'paid',
    is_entitled: own.length > 0,
    quantities: granted(own, () => purchase.quantity, offer),
  };
}

function granted(
  own: readonly string[],
  quantityOf: (plan: string) => number,
  { terms = {} }: Offer,
): Record<string, number> {
  const reach = (plan: string): string[] => [plan, ...(terms[plan]?.includes ?? []).flatMap(reach)];
  const quantities: Record<string, number> = {};
  for (const plan of own) {
    for (const each of new Set(reach(plan))) {
      quantities[each] = (quantities[each] ?? 0) + quantityOf(plan);
    }
  }
  return quantities;
}
