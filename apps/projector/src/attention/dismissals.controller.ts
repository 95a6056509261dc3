import { Body, Post, Query } from '@nestjs/common';
import { Operations } from '../admin/operations.js';
import { AdminRoutes, API_CALLER, Describe, inputOf } from '../api/routes.js';
import { Dismiss, DismissInput } from './dismiss.command.js';

@AdminRoutes()
export class DismissalsController {
  constructor(private readonly operations: Operations) {}

  @Post('dismissals')
  @Describe('Take an item off the attention list', { body: DismissInput })
  dismiss(@Query() query: object, @Body() body: unknown): Promise<object> {
    return this.operations.run(new Dismiss(inputOf(query, body), API_CALLER));
  }
}
