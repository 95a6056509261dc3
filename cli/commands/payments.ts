import type { Command } from 'commander';
import { money } from '#infra/numbers';
import { ListPurchases, ListTransactions } from '#projector';
import { run } from '../shared/context.js';
import { asList } from '../shared/list-command.js';
import { nameOf } from '../shared/print-accounts.js';

export function addPayments(program: Command): void {
  const filtered = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option('--id <id>', "one transaction's")
      .option('--customer <id>', "a customer's")
      .option('--account <id>', "an account's");

  const transactions = filtered('transactions', 'list what was billed or paid, newest first');
  asList(transactions.option('--subscription <id>', "a subscription's"), {
    fetch: (input) => run(() => new ListTransactions(input)),
    columns: {
      TRANSACTION: (row) => row.transaction_id,
      CUSTOMER: (row) => row.customer_id,
      ACCOUNT: nameOf,
      STATUS: (row) => row.status,
      INVOICE: (row) => row.invoice_number,
      TOTAL: (row) => money(row.total, row.currency_code),
      REFUNDED: (row) => money(row.refunded || null, row.currency_code),
      BILLED: (row) => row.billed_at,
    },
    whenEmpty: 'No transactions.',
  });

  asList(filtered('purchases', 'list the one-time purchases, newest first'), {
    fetch: (input) => run(() => new ListPurchases(input)),
    columns: {
      TRANSACTION: (row) => row.transaction_id,
      PRICE: (row) => row.price_id,
      ACCOUNT: nameOf,
      PLAN: (row) => row.plan ?? (row.is_ignored ? '(ignored)' : '(unmapped)'),
      QUANTITY: (row) => row.quantity,
      REFUNDED: (row) => row.is_refunded,
      PURCHASED: (row) => row.purchased_at,
    },
    whenEmpty: 'No purchases.',
  });
}
