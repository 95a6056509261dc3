import { Get } from '@nestjs/common';
import { Operations } from '../admin/operations.js';
import { AdminRoutes, Describe } from '../api/routes.js';
import { ShowActivity } from './show-activity.query.js';
import { ShowStatus } from './show-status.query.js';

@AdminRoutes()
export class StatusController {
  constructor(private readonly operations: Operations) {}

  @Get('status')
  @Describe('The morning check: one verdict, its reasons and its figures')
  status(): Promise<object> {
    return this.operations.run(new ShowStatus());
  }

  @Get('activity')
  @Describe('Deliveries by hour and by day, and subscriptions by status and by plan')
  activity(): Promise<object> {
    return this.operations.run(new ShowActivity());
  }
}
