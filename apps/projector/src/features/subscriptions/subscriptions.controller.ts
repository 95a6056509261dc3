import { Get, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { stringify } from 'lossless-json';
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
  async list(
    @Input() input: ListSubscriptionsInput,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Page<SubscriptionRow>> {
    const page = await this.operations.run(new ListSubscriptions(input));
    // `custom_data` may hold a bigint.
    reply.type('application/json; charset=utf-8').serializer((body) => stringify(body)!);
    return page;
  }
}
