import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { IsIn, IsOptional } from 'class-validator';
import { type Status, STATUSES, type Subscription } from '#domain/subscription';
import { Database } from '#infra/database/database';
import { IsFlag, IsId, IsLine, type Page, PageInput, pageOf } from '../admin/inputs.js';
import { AdminQuery } from '../admin/operation.js';

export class ListSubscriptionsInput extends PageInput {
  @IsOptional() @IsId() id?: string;
  @IsOptional() @IsId() customer?: string;
  @IsOptional() @IsLine(255) account?: string;
  @IsOptional() @IsIn(STATUSES) status?: Status;
  @IsOptional() @IsLine(100) plan?: string;
  @IsFlag() entitled?: boolean;
}

/** A row as the site reads it. */
export type SubscriptionRow = Omit<Subscription, 'custom_data'> & { custom_data: unknown };

export class ListSubscriptions extends AdminQuery<ListSubscriptionsInput, Page<SubscriptionRow>>(
  ListSubscriptionsInput,
) {}

@QueryHandler(ListSubscriptions)
export class ListSubscriptionsHandler implements IQueryHandler<ListSubscriptions> {
  constructor(private readonly database: Database) {}

  async execute({ input }: ListSubscriptions): Promise<Page<SubscriptionRow>> {
    const { id, customer, account, status, plan, entitled, after, limit } = input;
    // Paddle's ids sort by time, so this is newest first.
    const rows = await this.database.query<SubscriptionRow>(
      `SELECT * FROM paddle.subscriptions
       WHERE ($1::text IS NULL OR subscription_id = $1)
         AND ($2::text IS NULL OR customer_id = $2)
         AND ($3::text IS NULL OR account_id = $3)
         AND ($4::text IS NULL OR status = $4)
         AND ($5::text IS NULL OR plans || held_plans @> ARRAY[$5])
         AND ($6::boolean IS NULL OR is_entitled = $6)
         AND ($7::text IS NULL OR subscription_id < $7)
       ORDER BY subscription_id DESC LIMIT $8`,
      [id, customer, account, status, plan, entitled, after, limit + 1],
    );
    return pageOf(rows, limit, (row) => row.subscription_id);
  }
}
