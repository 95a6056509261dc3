import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { createLog } from '#infra/log';
import { count } from '#infra/numbers';
import { Erase, type Erasure } from '#projector/erasure/erase.command';
import { ExportLog } from '#projector/erasure/export-log.query';
import { openOperations } from '#projector/open-operations';
import { run, withDatabase } from '../context.js';
import { EXIT, type JsonOption, print, printTable, report } from '../output.js';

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
      report(options, erasure, printErasure);
      if (erasure.set_aside.length > 0) process.exitCode = EXIT.failed;
    });

  program
    .command('export')
    .description('write the log as JSON Lines')
    .option('--customer <id>', "only this customer's events")
    .action((options: { customer?: string }) => printExport(new ExportLog(options)));
}

function printErasure({ customer_id, dry_run, events, event_types, set_aside }: Erasure): void {
  print(`${dry_run ? 'Would redact' : 'Redacted'} ${count(events, 'event')} of ${customer_id}.`);
  if (events > 0) printTable(['type', 'events'], Object.entries(event_types));
  if (set_aside.length > 0) {
    print(
      `The database refused the new rows of ${set_aside.join(', ')}, so the old ones remain.`,
      'Mend what "attention" names, then erase again.',
    );
  } else if (!dry_run) {
    print("Later events are redacted as they are processed. Backups and Paddle's copy remain.");
  }
}

/** The database stays open for as long as the reader takes. */
function printExport(query: ExportLog): Promise<void> {
  return withDatabase(async (database, settings) => {
    const log = createLog('cli', settings.LOG_LEVEL);
    const operations = await openOperations({ settings, database, log });
    await pipeline(await operations.run(query), process.stdout, { end: false }).catch(
      (error: NodeJS.ErrnoException) => {
        if (error.code !== 'EPIPE') throw error;
      },
    );
  });
}
