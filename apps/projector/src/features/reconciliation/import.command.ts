import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Database } from '#infra/database/database';
import { Forbidden } from '#infra/paddle/api-error';
import { KEY_PERMISSIONS } from '#infra/paddle/permissions';
import { NoInput } from '../../operation/inputs.js';
import { AdminCommand } from '../../operation/operation.js';
import { removeBookmark } from './bookmark.js';
import { FailedHalfway } from './failed-halfway.js';
import {
  importAdjustments,
  importCustomers,
  type Importing,
  importSubscriptions,
  importTransactions,
} from './import-parts.js';
import { countOurs } from './our-subscriptions.js';
import { recordRun, summaryOfLosses } from './record-run.js';
import { IMPORT_PARTS, type Imported, type ImportPart } from './reports.js';
import type { Run } from './run.js';
import { Runner } from './runner.js';

/** Logs all that the key may read at Paddle as snapshots. The fold keeps them behind newer events. */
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
    adjustments_listed: 0,
    transactions_listed: 0,
    customers_listed: 0,
    skipped: [],
    withheld: [],
    appended: 0,
    events_failed: 0,
    losses: [],
    set_aside: [],
  };
  try {
    await importParts({ ...run, report, doubtful: new Set() });
    run.figures.subscriptions_held = report.subscriptions_held = await countOurs(run.database);
    return report;
  } catch (error) {
    const hasBegun = IMPORT_PARTS.some((part) => report[`${part}_listed`] > 0);
    throw hasBegun ? new FailedHalfway(report, error) : error;
  }
}

async function importParts(run: Importing): Promise<void> {
  const { report } = run;
  let refusal: Forbidden | undefined;
  const skip = (part: ImportPart, ...others: ImportPart[]): false => {
    const permissions = [...others, part].map((list) => KEY_PERMISSIONS[list].permission);
    report.skipped.push({ part, permissions });
    return false;
  };
  /** Whether the key permits the part. A permission that is lost in the middle of one is a failure. */
  const load = async (
    part: ImportPart,
    work: (run: Importing) => Promise<void>,
  ): Promise<boolean> => {
    try {
      await work(run);
      return true;
    } catch (error) {
      if (!(error instanceof Forbidden) || report[`${part}_listed`] > 0) throw error;
      refusal ??= error;
      return skip(part);
    }
  };

  await load('subscriptions', importSubscriptions);
  // Paddle leaves a refunded transaction `completed`, so alone it would grant its plan again.
  const hasTransactions = (await load('adjustments', importAdjustments))
    ? await load('transactions', importTransactions)
    : skip('transactions', 'adjustments');
  await load('customers', importCustomers);

  if (refusal && report.skipped.length === IMPORT_PARTS.length) throw refusal;
  if (hasTransactions) await removeBookmark(run.database);
}

function summaryOf({ losses, set_aside, skipped, withheld, ...figures }: Imported): object {
  return {
    ...figures,
    ...summaryOfLosses(losses),
    ...(skipped.length > 0 && { skipped }),
    ...(withheld.length > 0 && { withheld: withheld.length }),
    ...(set_aside.length > 0 && { set_aside: set_aside.length }),
  };
}
