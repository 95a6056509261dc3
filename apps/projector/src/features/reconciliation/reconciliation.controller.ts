import { Post } from '@nestjs/common';
import { API_CALLER } from '../../operation/caller.js';
import { NoInput } from '../../operation/inputs.js';
import { Operations } from '../../operation/operations.js';
import { AdminRoutes, Describe, Input } from '../../operation/routes.js';
import { Import } from './import.command.js';
import { Reconcile, ReconcileInput } from './reconcile.command.js';
import { Imported, Reconciled } from './reports.js';

@AdminRoutes()
export class ReconciliationController {
  constructor(private readonly operations: Operations) {}

  @Post('imports')
  @Describe(
    "Load subscriptions, adjustments, transactions and customers from Paddle's API",
    Imported,
  )
  import(@Input() input: NoInput): Promise<Imported> {
    return this.operations.run(new Import(input, API_CALLER));
  }

  @Post('reconciliations')
  @Describe('Fetch what webhooks missed, and repair drift', Reconciled)
  reconcile(@Input() input: ReconcileInput): Promise<Reconciled> {
    return this.operations.run(new Reconcile(input, API_CALLER));
  }
}
