import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Database } from '#infra/database/database';
import { NoInput } from '../../operation/inputs.js';
import { AdminCommand } from '../../operation/operation.js';
import { recordAction } from '../actions/record-action.js';
import { countOurs } from './drift.js';
import { listSubscriptions } from './list-subscriptions.js';
import type { Imported } from './reports.js';
import { type Run, takeIn } from './run.js';
import { Runner } from './runner.js';
import { snapshotOf } from './snapshot.js';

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
  return { subscriptions_listed, subscriptions_held: await countOurs(run.database), appended };
}
