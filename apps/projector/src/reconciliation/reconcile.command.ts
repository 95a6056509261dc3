import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { AccessShift } from '#domain/access';
import { Database } from '#infra/database/database';
import { IsFlag } from '../admin/inputs.js';
import { AdminCommand } from '../admin/operation.js';
import { recordAction } from '../admin/record-action.js';
import { AccessWatch } from '../projection/access-watch.js';
import { type Compared, compareSubscriptions } from './compare-subscriptions.js';
import { type Fetched, fetchEvents } from './fetch-events.js';
import type { Run } from './run.js';
import { Runner } from './runner.js';

export class ReconcileInput {
  /** Leaves out the comparison of every subscription. */
  @IsFlag() events_only?: boolean;
}

export interface Reconciled extends Fetched, Partial<Compared> {
  shifts: AccessShift[];
}

/** Fetches the events that webhooks missed, then repairs whatever still differs from Paddle. */
export class Reconcile extends AdminCommand<ReconcileInput, Reconciled>(ReconcileInput) {}

@CommandHandler(Reconcile)
export class ReconcileHandler implements ICommandHandler<Reconcile> {
  constructor(
    private readonly database: Database,
    private readonly runner: Runner,
  ) {}

  async execute({ input, caller }: Reconcile): Promise<Reconciled> {
    const check = await this.runner.begin(input.events_only ? 'events' : 'full');
    const reconciled = await this.runner.run(check, reconcile, caller);
    await recordAction(this.database, caller, 'reconcile', summaryOf(reconciled));
    return reconciled;
  }
}

export async function reconcile(run: Run): Promise<Reconciled> {
  const access = new AccessWatch(run.database);
  const fetched = await fetchEvents(run, access);
  const compared = run.check.kind === 'full' ? await compareSubscriptions(run, access) : {};
  return { ...fetched, ...compared, shifts: await access.shifts() };
}

export function summaryOf({ events_listed, events_missed, repaired, shifts }: Reconciled): object {
  return { events_listed, events_missed, repaired, shifts: shifts.length };
}
