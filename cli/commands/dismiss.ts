import { Argument, type Command } from 'commander';
import { ATTENTION_KINDS, Dismiss } from '#projector';
import { run } from '../shared/context.js';
import { type JsonOption, print, report } from '../shared/output.js';

export function addDismiss(program: Command): void {
  program
    .command('dismiss')
    .description('take an item off the attention list, until something new happens to it')
    .addArgument(new Argument('<kind>').choices(ATTENTION_KINDS))
    .argument('<subject>')
    .requiredOption('--note <text>', 'why, for the record')
    .option('--json', 'print JSON')
    .action(async (kind: string, subject: string, { json, ...input }: JsonOption) => {
      const dismissal = await run((caller) => new Dismiss({ kind, subject, ...input }, caller));
      report({ json }, dismissal, () => print(`Dismissed ${kind} ${subject}.`));
    });
}
