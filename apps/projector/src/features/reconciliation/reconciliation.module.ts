import { Module } from '@nestjs/common';
import { ImportHandler } from './import.command.js';
import { ReconcileHandler } from './reconcile.command.js';
import { ReconciliationController } from './reconciliation.controller.js';
import { Runner } from './runner.js';
import { ReconciliationSchedule } from './schedule.js';

export * from './failed-halfway.js';
export * from './import.command.js';
export * from './reconcile.command.js';
export * from './reports.js';
export * from './run-wording.js';

/** Asks Paddle's API for what webhooks never brought. */
@Module({
  controllers: [ReconciliationController],
  providers: [ImportHandler, ReconcileHandler, ReconciliationSchedule, Runner],
})
export class ReconciliationModule {}
