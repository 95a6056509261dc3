import { Get, Param, Query } from '@nestjs/common';
import { ListActions, ListActionsInput } from '../admin/list-actions.query.js';
import { Operations } from '../admin/operations.js';
import { ListAttention, ListAttentionInput } from '../attention/list-attention.query.js';
import { ListEvents, ListEventsInput } from '../events/list-events.query.js';
import { ShowEvent } from '../events/show-event.query.js';
import {
  ListSubscriptions,
  ListSubscriptionsInput,
} from '../subscriptions/list-subscriptions.query.js';
import { AdminRoutes, Describe } from './routes.js';

@AdminRoutes()
export class ListsController {
  constructor(private readonly operations: Operations) {}

  @Get('attention')
  @Describe('What needs an admin', { query: ListAttentionInput })
  attention(@Query() query: object): Promise<object> {
    return this.operations.run(new ListAttention(query));
  }

  @Get('events')
  @Describe("The log with each event's state, newest first", { query: ListEventsInput })
  events(@Query() query: object): Promise<object> {
    return this.operations.run(new ListEvents(query));
  }

  @Get('events/:event_id')
  @Describe('One event, with its body as it came')
  event(@Param('event_id') event_id: string): Promise<object> {
    return this.operations.run(new ShowEvent({ event_id }));
  }

  @Get('subscriptions')
  @Describe('The projection, newest first', { query: ListSubscriptionsInput })
  subscriptions(@Query() query: object): Promise<object> {
    return this.operations.run(new ListSubscriptions(query));
  }

  @Get('actions')
  @Describe('The record of admin actions, newest first', { query: ListActionsInput })
  actions(@Query() query: object): Promise<object> {
    return this.operations.run(new ListActions(query));
  }
}
