import { bind, type Binding, onlyAwaitedTokens } from '../access/binding.js';
import type { SellerRecords } from '../access/seller-records.js';
import type { Account } from '../access/source.js';
import type { Adjustment } from '../adjustment/fold-adjustment.js';
import { type Catalog, isUnmapped, placementOf } from '../catalog/catalog.js';
import { withIncluded } from '../catalog/plans.js';
import {
  appliedOutcome,
  failureFlags,
  type Fold,
  type Outcome,
  plainOutcome,
} from '../log/outcome.js';
import { capped } from '../log/reading.js';
import { happenedAt, inReplayOrder } from '../log/replay-order.js';
import type { OneTimeLine, TransactionEvent } from './read-transaction.js';
import { isReturned, standingReturns, sumOfAmounts } from './returns.js';
import type { Purchase, Transaction } from './transaction.js';

/** What a transaction's fold needs to know of other entities. */
export interface TransactionContext {
  adjustments: readonly Adjustment[];
  /** The accounts of the subscriptions that it names and that we know. Null for "no account". */
  subscriptions: ReadonlyMap<string, Account | null>;
}

export interface Payment {
  transaction: Transaction;
  purchases: Purchase[];
  /** What decides its account. */
  boundBy: 'link' | 'subscription' | 'token';
}

/** Paddle's clocks disagree, and nothing undoes a payment. So the furthest version counts. */
const PROGRESS: Record<string, number> = { paid: 1, completed: 2 };
const progressOf = ({ facts }: TransactionEvent): number => PROGRESS[facts.status ?? ''] ?? 0;

/** Replays one transaction's events, given in any order. */
export function foldTransaction(
  events: readonly TransactionEvent[],
  records: SellerRecords,
  context: TransactionContext,
): Fold<Payment> {
  const ordered = inReplayOrder(events);
  const billed = ordered.filter(({ facts }) => facts.billing && !facts.problem);
  const latest = billed.toSorted((a, b) => progressOf(a) - progressOf(b)).at(-1);
  const bought = latest?.facts.billing?.lines ?? [];
  const outcomes = ordered.map((event) => outcomeOf(event, bought, records.catalog));
  if (!latest) return { state: null, outcomes, flags: failureFlags(outcomes) };

  const { entity_id: transaction_id, facts } = latest;
  const { lines, ...billing } = facts.billing!;
  const paid = billed.filter(progressOf);
  const subscription_id =
    billed.findLast((event) => event.facts.subscription_id)?.facts.subscription_id ?? null;
  const { account, boundBy, flags } = bindPayment(
    transaction_id,
    subscription_id,
    paid,
    records,
    context,
  );
  const returns = standingReturns(context.adjustments);
  const transaction: Transaction = {
    transaction_id,
    subscription_id,
    customer_id: facts.customer_id!,
    account_id: account?.account_id ?? null,
    resource: account?.resource ?? null,
    status: facts.status!,
    // A warning and the chargeback that follows it return the same money.
    refunded: Math.min(sumOfAmounts(returns), Math.abs(billing.total ?? Infinity)),
    awaits_subscription: subscription_id !== null && !context.subscriptions.has(subscription_id),
    paid_at: paid[0] ? happenedAt(paid[0]) : null,
    ...billing,
  };

  const purchases = paid[0] ? purchasesOf(transaction, lines, returns, records.catalog) : [];
  // Whose a payment is needs an admin only if it could give access.
  const mayGrant = purchases.some(({ is_ignored, is_refunded }) => !is_ignored && !is_refunded);
  return {
    state: { transaction, purchases, boundBy },
    outcomes,
    flags: [...failureFlags(outcomes), ...(mayGrant ? flags : onlyAwaitedTokens(flags))],
  };
}

/** Only prices of the final version can leave an event unmapped, since mapping another would not replay it. */
function outcomeOf(
  event: TransactionEvent,
  bought: readonly OneTimeLine[],
  catalog: Catalog,
): Outcome {
  const { problem, billing } = event.facts;
  if (problem) return plainOutcome(event);
  if (!billing) return { event, state: 'ignored', reason: 'Nothing is derived from a draft.' };
  const unmapped = progressOf(event)
    ? bought.filter((line) => isUnmapped(placementOf(line, catalog)))
    : [];
  return appliedOutcome(event, [...new Set(unmapped.map((line) => line.price_id))]);
}

/** Paddle copies a token to every later transaction, so a known subscription's word comes before it. */
function bindPayment(
  transactionId: string,
  subscriptionId: string | null,
  paid: readonly TransactionEvent[],
  records: SellerRecords,
  { subscriptions }: TransactionContext,
): Binding & Pick<Payment, 'boundBy'> {
  const isLinked = records.links.has(transactionId);
  if (isLinked || subscriptionId === null || !subscriptions.has(subscriptionId)) {
    return { boundBy: isLinked ? 'link' : 'token', ...bind(transactionId, paid, records) };
  }
  // A link that is only being previewed is not in the subscription's row.
  const account =
    (records.links.has(subscriptionId) ? records.links : subscriptions).get(subscriptionId) ?? null;
  return { boundBy: 'subscription', account, flags: [] };
}

/** One for each price. Of a price on several lines, those that were not returned still count. */
function purchasesOf(
  transaction: Transaction,
  lines: readonly OneTimeLine[],
  returns: readonly Adjustment[],
  catalog: Catalog,
): Purchase[] {
  const { transaction_id, customer_id, account_id, resource, billed_at, paid_at } = transaction;
  return [...new Map(lines.map((line) => [line.price_id, line])).values()].map(
    (priced): Purchase => {
      const { price_id, product_id } = priced;
      const all = lines.filter((line) => line.price_id === price_id);
      const kept = all.filter((line) => !isReturned(line, returns));
      const is_refunded = kept.length === 0;
      const quantity = capped(
        (is_refunded ? all : kept).reduce((sum, line) => sum + line.quantity, 0),
      );
      const { plan, is_ignored } = placementOf(priced, catalog);
      return {
        transaction_id,
        price_id,
        product_id,
        plan,
        quantity,
        customer_id,
        account_id,
        resource,
        purchased_at: billed_at ?? paid_at!,
        is_refunded,
        is_ignored,
        quantities: plan === null || is_refunded ? {} : withIncluded({ [plan]: quantity }, catalog),
        line_ids: all.flatMap((line) => line.line_id ?? []),
      };
    },
  );
}
