import type { Command } from 'commander';
import { count } from '#infra/numbers';
import { Import, type Imported, Reconcile, type Reconciled } from '#projector';
import { run } from '../shared/context.js';
import { type JsonOption, print, printTable, report } from '../shared/output.js';
import { printDiffs } from '../shared/print-diffs.js';

const MAX_ROWS = 20;

export function addReconcile(program: Command): void {
  program
    .command('import')
    .description("load every subscription from Paddle's API")
    .option('--json', 'print JSON')
    .action(async (options: JsonOption) => {
      report(options, await run((caller) => new Import({}, caller)), printImport);
    });

  program
    .command('reconcile')
    .description('fetch what webhooks missed, and repair what differs from Paddle')
    .option('--events-only', 'do not compare every subscription')
    .option('--json', 'print JSON')
    .action(async (options: JsonOption & { eventsOnly?: boolean }) => {
      const input = { events_only: options.eventsOnly };
      report(options, await run((caller) => new Reconcile(input, caller)), printReconciliation);
    });
}

function printImport({ subscriptions_listed, subscriptions_held, appended }: Imported): void {
  print(
    `Paddle listed ${count(subscriptions_listed, 'subscription')}. ` +
      `Logged ${count(appended, 'new snapshot')}. ` +
      `The table holds ${count(subscriptions_held, 'subscription')}.`,
  );
}

function printReconciliation(result: Reconciled): void {
  const { events_listed, events_appended, events_missed, missed, repairs = [] } = result;
  const { subscriptions_listed, subscriptions_held = 0, repaired = 0 } = result;
  print(
    `Paddle listed ${count(events_listed, 'event')}. ` +
      `Logged ${count(events_appended, 'new event')}. ` +
      `Webhooks had missed ${count(events_missed, 'event')}.`,
  );
  printSome(
    ['MISSED EVENT', 'TYPE', 'OCCURRED', 'ABOUT'],
    missed.map((event) => [event.event_id, event.event_type, event.occurred_at, event.entity_id]),
    events_missed,
  );

  if (subscriptions_listed !== undefined) {
    print(
      `Paddle listed ${count(subscriptions_listed, 'subscription')}. ` +
        `Repaired ${count(repaired, 'subscription')}. ` +
        `The table holds ${count(subscriptions_held, 'subscription')}.`,
    );
    const rows = repairs.map(({ subscription_id, fields }) => [subscription_id, fields.join(', ')]);
    printSome(['REPAIRED', 'DIFFERENCE'], rows, repaired);
  }
  printDiffs(result.shifts);
}

function printSome(head: string[], rows: string[][], total: number): void {
  if (total === 0) return;
  printTable(head, rows.slice(0, MAX_ROWS));
  if (total > MAX_ROWS) print(`And ${count(total - MAX_ROWS, 'other')}.`);
  print('');
}
