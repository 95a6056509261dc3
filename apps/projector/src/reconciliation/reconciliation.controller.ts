import { Body, Post, Query } from '@nestjs/common';
import { Operations } from '../admin/operations.js';
import { AdminRoutes, API_CALLER, Describe, inputOf } from '../api/routes.js';
import { Import } from './import.command.js';
import { Reconcile, ReconcileInput } from './reconcile.command.js';

@AdminRoutes()
export class ReconciliationController {
  constructor(private readonly operations: Operations) {}

  @Post('imports')
  @Describe("Load every subscription from Paddle's API")
  import(@Query() query: object, @Body() body: unknown): Promise<object> {
    return this.operations.run(new Import(inputOf(query, body), API_CALLER));
  }

  @Post('reconciliations')
  @Describe('Fetch what webhooks missed, and repair drift', { body: ReconcileInput })
  reconcile(@Query() query: object, @Body() body: unknown): Promise<object> {
    return this.operations.run(new Reconcile(inputOf(query, body), API_CALLER));
  }
}
