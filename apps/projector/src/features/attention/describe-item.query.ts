import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { IsOptional } from 'class-validator';
import { Database } from '#infra/database/database';
import { IsId } from '../../operation/inputs.js';
import { AdminQuery } from '../../operation/operation.js';

class DescribeItemInput {
  @IsId() subject!: string;
  @IsOptional() @IsId() subscription_id?: string | null;
}

/** Each is null if the ledger does not know it. */
export interface ItemDescription {
  /** What a refund or a chargeback returned, in the currency's smallest unit. */
  amount: string | null;
  currency_code: string | null;
  customer_id: string | null;
  name: string | null;
  email: string | null;
  account_id: string | null;
  resource: string | null;
}

/** Whom an item concerns, and how much money. */
export class DescribeItem extends AdminQuery<DescribeItemInput, ItemDescription>(
  DescribeItemInput,
) {}

const DESCRIPTION = `
  SELECT a.amount, a.currency_code, payer.id AS customer_id, c.name, c.email,
         CASE WHEN t.account_id IS NULL THEN s.account_id ELSE t.account_id END AS account_id,
         CASE WHEN t.account_id IS NULL THEN s.resource ELSE t.resource END AS resource
  FROM (SELECT) item
  LEFT JOIN paddle.adjustments a ON a.adjustment_id = $1
  LEFT JOIN paddle.transactions t ON t.transaction_id = coalesce(a.transaction_id, $1) COLLATE "default"
  LEFT JOIN paddle.subscriptions s ON s.subscription_id = $2
  CROSS JOIN LATERAL (
    SELECT coalesce(a.customer_id COLLATE "default", t.customer_id, s.customer_id)) payer (id)
  LEFT JOIN paddle.customers c ON c.customer_id = payer.id`;

@QueryHandler(DescribeItem)
export class DescribeItemHandler implements IQueryHandler<DescribeItem> {
  constructor(private readonly database: Database) {}

  async execute({ input: { subject, subscription_id } }: DescribeItem): Promise<ItemDescription> {
    const [row] = await this.database.transaction(
      (tx) => tx.query<ItemDescription>(DESCRIPTION, [subject, subscription_id]),
      { isReadOnly: true, isByKey: true },
    );
    return row as ItemDescription;
  }
}
