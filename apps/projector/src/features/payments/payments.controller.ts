import { Get } from '@nestjs/common';
import { Operations } from '../../operation/operations.js';
import { type Page, pageShape } from '../../operation/paging.js';
import { AdminRoutes, Describe, Input } from '../../operation/routes.js';
import { ListPurchases } from './list-purchases.query.js';
import { ListTransactions, ListTransactionsInput } from './list-transactions.query.js';
import { PaymentFilter, PurchaseRow, TransactionRow } from './rows.js';

@AdminRoutes()
export class PaymentsController {
  constructor(private readonly operations: Operations) {}

  @Get('transactions')
  @Describe('The transactions that were billed or paid, newest first', pageShape(TransactionRow))
  transactions(@Input() input: ListTransactionsInput): Promise<Page<TransactionRow>> {
    return this.operations.run(new ListTransactions(input));
  }

  @Get('purchases')
  @Describe('The one-time purchases, newest first', pageShape(PurchaseRow))
  purchases(@Input() input: PaymentFilter): Promise<Page<PurchaseRow>> {
    return this.operations.run(new ListPurchases(input));
  }
}
