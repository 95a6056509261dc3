import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { Database } from '#infra/database/database';
import { IsLine } from '../../operation/inputs.js';
import { AdminQuery } from '../../operation/operation.js';

class FindIdInput {
  @IsLine(255) id!: string;
}

export interface Match {
  /** An `entity` is anything else that events are about, such as a draft or an adjustment. */
  kind:
    | 'event'
    | 'transaction'
    | 'subscription'
    | 'customer'
    | 'account'
    | 'entity'
    | 'mapping'
    | 'unmapped_price';
  /** For a checkout token, its account's. */
  id: string;
}

/** What an id names. A site chooses its own account ids, so it may be more than one thing. */
export class FindId extends AdminQuery<FindIdInput, Match[]>(FindIdInput) {}

const FIND = `
  SELECT kind, $1::text AS id FROM (VALUES
    ('event', EXISTS (SELECT FROM paddle.events WHERE event_id = $1)),
    ('subscription', EXISTS (SELECT FROM paddle.subscriptions WHERE subscription_id = $1)),
    ('customer', EXISTS (SELECT FROM paddle.subscriptions WHERE customer_id = $1)
              OR EXISTS (SELECT FROM paddle.transactions WHERE customer_id = $1)
              OR EXISTS (SELECT FROM paddle.customers WHERE customer_id = $1)),
    ('transaction', EXISTS (SELECT FROM paddle.transactions WHERE transaction_id = $1)),
    ('account', EXISTS (SELECT FROM paddle.subscriptions WHERE account_id = $1)
             OR EXISTS (SELECT FROM paddle.transactions WHERE account_id = $1)
             OR EXISTS (SELECT FROM paddle.grants WHERE account_id = $1)
             OR EXISTS (SELECT FROM paddle.tokens WHERE account_id = $1)),
    ('mapping', EXISTS (SELECT FROM paddle.catalog WHERE paddle_id = $1)
             OR EXISTS (SELECT FROM paddle.ignored WHERE paddle_id = $1)),
    ('unmapped_price', starts_with($1, 'pri_')
                       AND EXISTS (SELECT FROM paddle.concerns WHERE kind = 'unmapped_price' AND subject = $1)),
    ('entity', EXISTS (SELECT FROM paddle.events WHERE entity_id = $1))
  ) AS kinds (kind, is_found) WHERE is_found
  UNION ALL
  SELECT 'account', account_id FROM paddle.tokens WHERE token = $1`;

@QueryHandler(FindId)
export class FindIdHandler implements IQueryHandler<FindId> {
  constructor(private readonly database: Database) {}

  async execute({ input }: FindId): Promise<Match[]> {
    const matches = await this.database.transaction((tx) => tx.query<Match>(FIND, [input.id]), {
      isReadOnly: true,
      isByKey: true,
    });
    const known = matches.filter(({ kind }) => kind !== 'entity');
    return known.some(({ kind }) => kind !== 'account') ? known : matches;
  }
}
