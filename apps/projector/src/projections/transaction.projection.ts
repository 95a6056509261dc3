import { paddleIdsOf } from '#domain/catalog/catalog';
import type { Fold } from '#domain/log/outcome';
import {
  foldTransaction,
  type Payment,
  type TransactionContext,
} from '#domain/transaction/fold-transaction';
import { readTransaction, type TransactionFacts } from '#domain/transaction/read-transaction';
import {
  type Purchase,
  PURCHASE_ACCESS_COLUMNS,
  type PurchaseAccess,
  purchaseSource,
  purchaseStake,
  type Transaction,
} from '#domain/transaction/transaction';
import type { DerivedTable } from '../engine/derived-table.js';
import { fills, type Projection } from '../engine/projection.js';
import { ACCOUNT_PLANS, accountPlansOf, readingsOf } from './account-plans.js';
import { strayCharges } from './charges.js';
import { readTransactionContexts } from './transaction-context.js';

export const TRANSACTIONS: DerivedTable<Transaction> = {
  name: 'transactions',
  key: ['transaction_id'],
  columns: {
    transaction_id: 'text',
    customer_id: 'text',
    subscription_id: 'text',
    account_id: 'text',
    resource: 'text',
    status: 'text',
    origin: 'text',
    invoice_number: 'text',
    currency_code: 'text',
    total: 'bigint',
    refunded: 'bigint',
    billed_at: 'timestamptz',
    paid_at: 'timestamptz',
    is_one_time: 'boolean',
    awaits_subscription: 'boolean',
  },
};

export const PURCHASES: DerivedTable<Purchase, keyof PurchaseAccess> = {
  name: 'purchases',
  key: ['transaction_id', 'price_id'],
  columns: {
    transaction_id: 'text',
    price_id: 'text',
    product_id: 'text',
    plan: 'text',
    quantity: 'integer',
    customer_id: 'text',
    account_id: 'text',
    resource: 'text',
    purchased_at: 'timestamptz',
    is_refunded: 'boolean',
    is_ignored: 'boolean',
    quantities: 'jsonb',
    line_ids: 'text[]',
  },
  recall: PURCHASE_ACCESS_COLUMNS,
};

export const TRANSACTION: Projection<TransactionFacts, Fold<Payment>, TransactionContext> = {
  kind: 'transaction',
  version: 1,
  eventTypes: [
    'transaction.billed',
    'transaction.canceled',
    'transaction.completed',
    'transaction.created',
    'transaction.paid',
    'transaction.past_due',
    'transaction.payment_failed',
    'transaction.ready',
    'transaction.revised',
    'transaction.updated',
  ],
  read: readTransaction,
  catalogIds: (events) => paddleIdsOf(events.flatMap(({ facts }) => facts.billing?.lines ?? [])),
  contexts: readTransactionContexts,
  fold: foldTransaction,

  tables: [
    fills(TRANSACTIONS, ({ transaction }) => [transaction]),
    fills(PURCHASES, ({ purchases }) => purchases),
    fills(ACCOUNT_PLANS, ({ purchases }) => accountPlansOf(purchases.map(purchaseSource))),
  ],
  transitions: (stored, wanted) =>
    readingsOf(
      stored(PURCHASES).map(purchaseSource),
      stored(ACCOUNT_PLANS),
      wanted(PURCHASES).map(purchaseSource),
    ),
  stakes: ({ state }) => state?.purchases.map(purchaseStake) ?? [],
  touches: (tx, ids) => strayCharges(tx, 'transaction_id', ids),
};
