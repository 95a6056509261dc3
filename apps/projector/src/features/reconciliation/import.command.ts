import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { loses } from '#domain/access/access-diff';
import { Database } from '#infra/database/database';
import { diffsSince, feedPosition } from '../../engine/change-feed.js';
import { NoInput } from '../../operation/inputs.js';
import { AdminCommand } from '../../operation/operation.js';
import { countOurs } from './drift.js';
import { FailedHalfway } from './failed-halfway.js';
import { type Listed, listSubscriptions } from './list-subscriptions.js';
import { recordRun, summaryOfLosses } from './record-run.js';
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
    const running = this.runner.run(check, importAll, caller);
    return recordRun(this.database, caller, 'import', running, summaryOf);
  }
}

async function importAll(run: Run): Promise<Imported> {
  const report: Imported = {
    subscriptions_listed: 0,
    appended: 0,
    events_failed: 0,
    losses: [],
    set_aside: [],
  };
  try {
    for await (const page of listSubscriptions(run, 'Importing')) {
      await importPage(run, report, page);
    }
    run.figures.subscriptions_held = report.subscriptions_held = await countOurs(run.database);
    return report;
  } catch (error) {
    throw report.subscriptions_listed > 0 ? new FailedHalfway(report, error) : error;
  }
}

/** The losses are read page by page, so that the gains are never all in memory. */
async function importPage(run: Run, report: Imported, page: readonly Listed[]): Promise<void> {
  const start = await feedPosition(run.database);
  run.figures.subscriptions_listed = report.subscriptions_listed += page.length;
  const snapshots = page.map((listed) => snapshotOf(listed));
  report.appended += (await takeIn(run, report, 'snapshot', snapshots)).appended;
  const diffs = await diffsSince(run.database, start, new Set(page.map(({ id }) => id)));
  report.losses.push(...diffs.filter(loses));
}

function summaryOf({ losses, set_aside, ...figures }: Imported): object {
  return {
    ...figures,
    ...summaryOfLosses(losses),
    ...(set_aside.length > 0 && { set_aside: set_aside.length }),
  };
}
