import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { IsOptional } from 'class-validator';
import { Database } from '#infra/database/database';
import { IsId } from '../../operation/inputs.js';
import { AdminQuery } from '../../operation/operation.js';
import { type Page, pageOf } from '../../operation/paging.js';
import { fieldNamesOf } from '../../operation/shapes.js';
import { IS_IN_FILTER, PaymentFilter, TransactionRow } from './rows.js';

export class ListTransactionsInput extends PaymentFilter {
  @IsOptional() @IsId() subscription?: string;
}

/** The transactions that were billed or paid. Paddle's ids sort by time, so this is newest first. */
export class ListTransactions extends AdminQuery<ListTransactionsInput, Page<TransactionRow>>(
  ListTransactionsInput,
) {}

@QueryHandler(ListTransactions)
export class ListTransactionsHandler implements IQueryHandler<ListTransactions> {
  constructor(private readonly database: Database) {}

  async execute({ input }: ListTransactions): Promise<Page<TransactionRow>> {
    const { id, customer, account, subscription, after, limit } = input;
    const rows = await this.database.query<TransactionRow>(
      `SELECT ${fieldNamesOf(TransactionRow)} FROM paddle.transactions
       WHERE ${IS_IN_FILTER} AND ($4::text IS NULL OR subscription_id = $4)
         AND ($5::text IS NULL OR transaction_id < $5)
       ORDER BY transaction_id DESC LIMIT $6`,
      [id, customer, account, subscription, after, limit + 1],
    );
    return pageOf(rows, limit, (row) => row.transaction_id);
  }
}
