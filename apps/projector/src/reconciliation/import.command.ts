import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Database } from '#infra/database/database';
import { AdminCommand } from '../admin/operation.js';
import { recordAction } from '../admin/record-action.js';
import { countHeld } from './drift.js';
import { listSubscriptions } from './list-subscriptions.js';
import { type Run, takeIn } from './run.js';
import { Runner } from './runner.js';
import { snapshotOf } from './snapshot.js';

class NoInput {}

export interface Imported {
  subscriptions_listed: number;
  subscriptions_held: number;
  /** How many snapshots were new to the log. */
  appended: number;
}

/** Logs every subscription that Paddle has as a snapshot. The fold keeps it behind newer events. */
export class Import extends AdminCommand<NoInput, Imported>(NoInput) {}

@CommandHandler(Import)
export class ImportHandler implements ICommandHandler<Import> {
  constructor(
    private readonly database: Database,
    private readonly runner: Runner,
  ) {}

  async execute({ caller }: Import): Promise<Imported> {
    const check = await this.runner.begin('import');
    const imported = await this.runner.run(check, importAll, caller);
    await recordAction(this.database, caller, 'import', imported);
    return imported;
  }
}

async function importAll(run: Run): Promise<Imported> {
  let subscriptions_listed = 0;
  let appended = 0;
  for await (const page of listSubscriptions(run, 'Importing')) {
    const snapshots = page.map((listed) => snapshotOf(listed));
    subscriptions_listed += page.length;
    appended += (await takeIn(run, 'snapshot', snapshots)).length;
  }
  return { subscriptions_listed, subscriptions_held: await countHeld(run.database), appended };
}
