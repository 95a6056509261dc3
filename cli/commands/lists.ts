import type { Command } from 'commander';
import { EVENT_STATES } from '#domain/log/outcome';
import { STATUSES } from '#domain/subscription/subscription';
import { EXIT } from '#infra/app/run-main';
import {
  ATTENTION_KINDS,
  ListActions,
  ListAttention,
  ListEvents,
  ListSubscriptions,
  ShowEvent,
  wordAction,
} from '#projector';
import { run } from '../shared/context.js';
import { asList } from '../shared/list-command.js';
import { print, printTable, report } from '../shared/output.js';
import { addPayments } from './payments.js';

export function addLists(program: Command): void {
  addAttention(program);
  addEvents(program);
  addSubscriptions(program);
  addPayments(program);
  addActions(program);
}

function addAttention(program: Command): void {
  const command = program
    .command('attention')
    .description('list what needs an admin, and exit 1 if anything does')
    .option('--kind <kind>', ATTENTION_KINDS.join(', '))
    .option('--dismissed', 'list what was dismissed, with the notes');
  asList(command, {
    fetch: async (input) => {
      const page = await run(() => new ListAttention(input));
      if (page.data.some((item) => !item.dismissed_at)) process.exitCode = EXIT.failed;
      return page;
    },
    columns: {
      KIND: (item) => item.kind,
      SUBJECT: (item) => item.subject,
      SINCE: (item) => item.since,
      DETAIL: (item) => (item.note ? `${item.detail} Dismissed: ${item.note}` : item.detail),
    },
    // With a filter or a cursor, an empty page says nothing of the rest.
    whenEmpty: (input) =>
      Object.keys(input).some((name) => name !== 'limit')
        ? 'No such item.'
        : 'Nothing needs attention.',
  });
}

function addEvents(program: Command): void {
  const command = program
    .command('events')
    .description('list the log, newest first')
    .option('--state <state>', EVENT_STATES.join(', '))
    .option('--type <type>', 'such as subscription.updated')
    .option('--subscription <id>', 'its own events, payments and refunds')
    .option('--since <time>', 'occurred at or after')
    .option('--until <time>', 'occurred before');
  asList(command, {
    fetch: (input) => run(() => new ListEvents(input)),
    columns: {
      EVENT: (event) => event.event_id,
      TYPE: (event) => event.event_type,
      OCCURRED: (event) => event.occurred_at,
      SUBSCRIPTION: (event) => event.subscription_id,
      STATE: (event) => event.state,
    },
    whenEmpty: 'No events.',
  });

  command
    .command('show')
    .description('show one event, with its body')
    .argument('<event_id>')
    .option('--json', 'print JSON')
    .action(async (event_id: string, _, show: Command) => {
      const event = await run(() => new ShowEvent({ event_id }));
      report(show.optsWithGlobals(), event, ({ body, ...fields }) => {
        printTable([], Object.entries(fields));
        print('', ...body.replaceAll('\t', '  ').split(/\r?\n/));
      });
    });
}

function addSubscriptions(program: Command): void {
  const command = program
    .command('subscriptions')
    .description('list subscriptions as the site reads them')
    .option('--id <id>', 'one subscription')
    .option('--customer <id>', "a customer's")
    .option('--account <id>', "an account's")
    .option('--status <status>', STATUSES.join(', '))
    .option('--plan <plan>', 'those that have or hold a plan')
    .option('--entitled', 'those with access')
    .option('--no-entitled', 'those without');
  asList(command, {
    fetch: (input) => run(() => new ListSubscriptions(input)),
    columns: {
      SUBSCRIPTION: (row) => row.subscription_id,
      CUSTOMER: (row) => row.customer_id,
      ACCOUNT: (row) => row.account_id,
      STATUS: (row) => row.status,
      ENTITLED: (row) => row.is_entitled,
      PLANS: (row) => [...row.plans, ...row.held_plans.map((plan) => `${plan} (held)`)],
      'PERIOD ENDS': (row) => row.current_period_end,
    },
    whenEmpty: 'No subscriptions.',
  });
}

function addActions(program: Command): void {
  asList(program.command('actions').description('list the record of admin actions'), {
    fetch: (input) => run(() => new ListActions(input)),
    columns: {
      AT: (row) => row.acted_at,
      BY: (row) => row.actor,
      ACTION: (row) => row.action,
      DETAIL: wordAction,
    },
    whenEmpty: 'No actions.',
  });
}
