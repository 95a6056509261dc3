import { Get, Param, Query } from '@nestjs/common';
import { Operations } from '../admin/operations.js';
import { AdminRoutes, Describe } from '../api/routes.js';
import { Explain, ExplainInput } from './explain.query.js';

@AdminRoutes()
export class ExplainController {
  constructor(private readonly operations: Operations) {}

  @Get('explanations/:id')
  @Describe('Why a subscription, customer or account has access or not', {
    query: ExplainInput,
    path: ['id'],
  })
  explain(@Param('id') id: string, @Query() query: object): Promise<object> {
    return this.operations.run(new Explain({ ...query, id }));
  }
}
