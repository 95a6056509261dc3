import { Get } from '@nestjs/common';
import { Operations } from '../../operation/operations.js';
import { type Page, pageShape } from '../../operation/paging.js';
import { AdminRoutes, Describe, Input } from '../../operation/routes.js';
import { ListSubscriptions, ListSubscriptionsInput } from './list-subscriptions.query.js';
import { SubscriptionRow } from './subscription-row.js';

@AdminRoutes()
export class SubscriptionsController {
  constructor(private readonly operations: Operations) {}

  @Get('subscriptions')
  @Describe('The projection, newest first', pageShape(SubscriptionRow))
  list(@Input() input: ListSubscriptionsInput): Promise<Page<SubscriptionRow>> {
    return this.operations.run(new ListSubscriptions(input));
  }
}
