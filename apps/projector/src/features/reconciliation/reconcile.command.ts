import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Database } from '#infra/database/database';
import { diffsSince, feedPosition } from '../../engine/change-feed.js';
import { IsFlag } from '../../operation/inputs.js';
import { AdminCommand } from '../../operation/operation.js';
import { recordAction } from '../actions/record-action.js';
import { compareSubscriptions } from './compare-subscriptions.js';
import { fetchEvents } from './fetch-events.js';
import type { Reconciled } from './reports.js';
import type { Run } from './run.js';
import { Runner } from './runner.js';

export class ReconcileInput {
  /** Leaves out the comparison of every subscription. */
  @IsFlag() events_only?: boolean;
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
  const start = await feedPosition(run.database);
  const fetched = await fetchEvents(run);
  const compared = run.check.kind === 'full' ? await compareSubscriptions(run) : {};
  return { ...fetched, ...compared, shifts: await diffsSince(run.database, start, run.changed) };
}

export function summaryOf({ events_listed, events_missed, repaired, shifts }: Reconciled): object {
  return { events_listed, events_missed, repaired, shifts: shifts.length };
}
