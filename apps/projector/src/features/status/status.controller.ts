import { Get } from '@nestjs/common';
import { Operations } from '../../operation/operations.js';
import { AdminRoutes, Describe } from '../../operation/routes.js';
import { LedgerStatus } from './ledger-status.js';
import { Activity, ShowActivity } from './show-activity.query.js';
import { ShowStatus } from './show-status.query.js';

@AdminRoutes()
export class StatusController {
  constructor(private readonly operations: Operations) {}

  @Get('status')
  @Describe('The morning check: one verdict, its reasons and its figures', LedgerStatus)
  status(): Promise<LedgerStatus> {
    return this.operations.run(new ShowStatus());
  }

  @Get('activity')
  @Describe('Deliveries by hour and by day, and subscriptions by status and by plan', Activity)
  activity(): Promise<Activity> {
    return this.operations.run(new ShowActivity());
  }
}
