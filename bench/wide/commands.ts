import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { createProgram } from '../../cli/program.js';
import { runCommand } from '../lab/callers.js';
import type { Lab } from '../lab/lab.js';
import { startApp } from '../lab/processes.js';
import { timed } from '../lab/timing.js';
import { subscriberAt } from '../load/mix.js';
import { CATALOG_DOCUMENT, fillIn, LINKS_CSV } from './samples.js';
import type { Timing } from './timing.js';
import type { UntunedLedger } from './untuned-ledger.js';

type Line = [line: string, traits?: { grows?: boolean; exitCodes?: number[] }];

const grows = { grows: true };
/** In an order in which each has work to do. */
const LINES: Line[] = [
  ['--version'],
  ['migrate'],
  ['database-url'],
  ['relabel sandbox'],
  ['permit site SITE_ROLE'],
  ['permit webhook WEBHOOK_ROLE'],
  ['status', { exitCodes: [1] }],
  ['attention', { exitCodes: [1] }],
  ['events'],
  ['events --state failed'],
  ['events show EVENT'],
  ['subscriptions'],
  ['explain ACCOUNT'],
  ['explain SUBSCRIPTION --at 2024-06-01'],
  ['catalog show'],
  ['replay EVENT'],
  ['replay --unmapped', grows],
  ['replay --failed', grows],
  ['catalog apply catalog.json', grows],
  ['catalog unmap NEW_PRICE --force', grows],
  ['catalog map NEW_PRICE spotlight --dry-run', grows],
  ['reproject --dry-run', grows],
  ['reproject', grows],
  ['link SUBSCRIPTION someone-else'],
  ['unlink SUBSCRIPTION'],
  ['link --file links.csv'],
  ['link --from-custom-data user --dry-run', grows],
  ['grant ACCOUNT seats --until 2099-01-01 --reason Goodwill'],
  ['revoke ACCOUNT'],
  ['dismiss refund REFUND --note Known'],
  ['actions'],
  ['export --customer CUSTOMER'],
  ['export', grows],
  ['erase OTHER_CUSTOMER'],
  ['reconcile', grows],
  ['reconcile --events-only'],
  ['import', grows],
  ['send events.json --url WEBHOOK_URL'],
];

/** Runs each command once, start-up included, while no projector runs. */
export async function timeCommands(lab: Lab, ledger: UntunedLedger): Promise<Timing[]> {
  const { database, variables } = ledger;
  const files = {
    'catalog.json': JSON.stringify(CATALOG_DOCUMENT),
    'links.csv': LINKS_CSV,
    'events.json': JSON.stringify(subscriberAt(10_000_000).events),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(lab.folder, name), text);
  const suffix = new URL(database.url).pathname.slice(1);
  const roles = { SITE_ROLE: `site_${suffix}`, WEBHOOK_ROLE: `webhook_${suffix}` };
  for (const role of Object.values(roles)) await database.query(`CREATE ROLE ${role}`);

  const start = performance.now();
  const webhook = await startApp(lab, database, 'webhook');
  const timings: Timing[] = [{ name: 'start webhook', ms: performance.now() - start }];
  for (const [name, { grows, exitCodes } = {}] of LINES) {
    const line = fillIn(name, { ...roles, WEBHOOK_URL: `${webhook.url}/paddle/webhook` });
    const ms = await timed(() => runCommand(lab, variables, line.split(' '), exitCodes));
    timings.push({ name, ms, grows });
  }
  return timings;
}

/** The commands that the program has and this suite leaves out. */
export function untimedCommands(): string[] {
  const namesOf = (parent: Command): string[] =>
    parent.commands.flatMap((command) => [
      command.name(),
      ...namesOf(command).map((name) => `${command.name()} ${name}`),
    ]);
  const lines = ['start', ...LINES.map(([line]) => line)];
  return namesOf(createProgram()).filter(
    (name) => !lines.some((line) => `${line} `.startsWith(`${name} `)),
  );
}
