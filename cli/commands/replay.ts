import type { Command } from 'commander';
import { EXIT } from '#infra/app/run-main';
import { count } from '#infra/numbers';
import { Replay, type Replayed, Reproject, type Reprojection } from '#projector';
import {
  consentOf,
  type ConsentOptions,
  reportChange,
  withConsentOptions,
} from '../shared/consent.js';
import { run } from '../shared/context.js';
import { type JsonOption, print } from '../shared/output.js';
import { printDiffs } from '../shared/print-diffs.js';
import { reportRefold } from '../shared/report-refold.js';

export function addReplay(program: Command): void {
  program
    .command('replay')
    .description("replay events from the log, each with its subscription's history")
    .argument('[event_id...]')
    .option('--unmapped', 'every event with an unmapped price')
    .option('--failed', 'every failed event')
    .option('--json', 'print JSON')
    .action(async (event_ids: string[], { json, ...which }: JsonOption) => {
      const replayed = await run((caller) => new Replay({ event_ids, ...which }, caller));
      reportRefold({ json }, replayed, printReplay);
    });

  withConsentOptions(program.command('reproject'), 'write nothing, and exit 1 if anything differs')
    .description('rebuild the projection from the log')
    .action(async (options: ConsentOptions) => {
      const change = run((caller) => new Reproject(consentOf(options), caller));
      const result = await reportChange(options, change, printReprojection);
      if (result.dry_run && result.differing.length > 0) process.exitCode = EXIT.failed;
    });
}

function printReplay({ events, states, shifts }: Replayed): void {
  const summary = Object.entries(states).map(([state, amount]) => `${amount} ${state}`);
  print(`Replayed ${count(events, 'event')}${events > 0 ? `: ${summary.join(', ')}` : ''}.`);
  printDiffs(shifts);
}

function printReprojection({ dry_run, events, differing, set_aside, shifts }: Reprojection): void {
  const read = `Read ${count(events, 'event')}.`;
  if (differing.length + set_aside.length === 0) return print(`${read} No difference.`);

  const some = differing.slice(0, 3).join(', ') + (differing.length > 3 ? ', …' : '');
  print(
    `${read} ${dry_run ? 'Would mend' : 'Mended'} ${count(differing.length, 'record')}: ${some}`,
  );
  printDiffs(shifts);
}
