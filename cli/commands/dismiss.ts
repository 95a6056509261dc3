import { Argument, type Command, Option } from 'commander';
import { InvalidInput } from '#infra/errors';
import { count } from '#infra/numbers';
import { ATTENTION_KINDS, Dismiss, DismissAll, Undismiss } from '#projector';
import { run } from '../shared/context.js';
import { type JsonOption, print, report } from '../shared/output.js';

interface DismissOptions extends JsonOption {
  note: string;
  all?: boolean;
  fingerprint?: string;
}

export function addDismiss(program: Command): void {
  const withKind = (name: string): Command =>
    program
      .command(name)
      .addArgument(new Argument('<kind>').choices(ATTENTION_KINDS))
      .option('--json', 'print JSON');

  withKind('dismiss')
    .description('take an item off the attention list, until something new happens to it')
    .argument('[subject]')
    .addOption(new Option('--all', 'every item of this kind').conflicts('fingerprint'))
    .requiredOption('--note <text>', 'why, for the record')
    .option('--fingerprint <value>', 'only if the item is still as "attention --json" showed it')
    .action(async (kind: string, subject: string | undefined, options: DismissOptions) => {
      const { note, all = false, fingerprint } = options;
      if (all === (subject !== undefined))
        throw new InvalidInput('Give either a subject or --all.');
      if (all) {
        const dismissed = await run((caller) => new DismissAll({ kind, note }, caller));
        return report(options, dismissed, ({ subjects }) =>
          print(`Dismissed ${count(subjects.length, `${kind} item`)}.`),
        );
      }
      const dismissal = await run(
        (caller) => new Dismiss({ kind, subject, note, fingerprint }, caller),
      );
      report(options, dismissal, () => print(`Dismissed ${kind} ${dismissal.subject}.`));
    });

  withKind('undismiss')
    .description('bring a dismissed item back')
    .argument('<subject>')
    .action(async (kind: string, subject: string, options: JsonOption) => {
      report(options, await run((caller) => new Undismiss({ kind, subject }, caller)), (item) =>
        print(
          `${kind} ${item.subject} ${item.is_listed ? 'is listed again' : 'is no longer dismissed, and its cause has gone'}.`,
        ),
      );
    });
}
