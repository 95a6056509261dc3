import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { EXIT } from '#infra/app/run-main';
import { count } from '#infra/numbers';
import { Erase, type Erasure, ExportLog } from '#projector';
import { run, withOperations } from '../shared/context.js';
import { type JsonOption, print, printTable } from '../shared/output.js';
import { reportRefold } from '../shared/report-refold.js';

export function addErasure(program: Command): void {
  program
    .command('erase')
    .description("remove a customer's personal data for good; access stays as it is")
    .argument('<customer_id>')
    .option('--dry-run', 'only count the events')
    .option('--json', 'print JSON')
    .action(async (customer_id: string, options: JsonOption & { dryRun?: boolean }) => {
      const input = { customer_id, dry_run: options.dryRun };
      const erasure = await run((caller) => new Erase(input, caller));
      reportRefold(options, erasure, printErasure);
      if (!erasure.dry_run && erasure.unredacted > 0) process.exitCode = EXIT.failed;
    });

  program
    .command('export')
    .description('write the log as JSON Lines')
    .option('--customer <id>', "only this customer's events")
    .action((options: { customer?: string }) => printExport(new ExportLog(options)));
}

function printErasure(erasure: Erasure): void {
  const { customer_id, dry_run, events, event_types, unredacted, telling_accounts, set_aside } =
    erasure;
  if (!dry_run && unredacted > 0) {
    return print(
      `Not done: ${count(unredacted, 'event')} of ${customer_id} could not be redacted. Run it again.`,
    );
  }
  print(`${dry_run ? 'Would redact' : 'Redacted'} ${count(events, 'event')} of ${customer_id}.`);
  if (events > 0) printTable(['type', 'events'], Object.entries(event_types));
  if (telling_accounts.length > 0) {
    print(
      `These account ids or resources hold an erased value, and stay: ${telling_accounts.join(', ')}`,
    );
  }
  if (!dry_run && set_aside.length === 0) {
    print("Later events are redacted as they are processed. Backups and Paddle's copy remain.");
  }
}

/** The database stays open for as long as the reader takes. */
function printExport(query: ExportLog): Promise<void> {
  return withOperations(async (operations) => {
    await pipeline(await operations.run(query), process.stdout, { end: false }).catch(
      (error: NodeJS.ErrnoException) => {
        if (error.code !== 'EPIPE') throw error;
      },
    );
  });
}
