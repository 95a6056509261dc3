import { type Command, Option } from 'commander';
import { sourceIdOf } from '#domain/access/source';
import { InvalidInput } from '#infra/errors';
import { count } from '#infra/numbers';
import { readText } from '#infra/read-text';
import {
  type Caller,
  Link,
  LinkCsv,
  LinkCustomData,
  type LinkReport,
  Unlink,
  unseenWarning,
} from '#projector';
import {
  consentOf,
  type ConsentOptions,
  reportChange,
  withConsentOptions,
} from '../shared/consent.js';
import { run } from '../shared/context.js';
import { print, printTable } from '../shared/output.js';
import { nameOf } from '../shared/print-accounts.js';

interface LinkOptions extends ConsentOptions {
  resource?: string;
  file?: string;
  fromCustomData?: string;
  resourceKey?: string;
}

const MAX_ROWS = 50;

export function addLink(program: Command): void {
  withConsentOptions(program.command('link [id] [account_id]'))
    .description('say whose a subscription or a transaction is, by hand or in bulk')
    .addOption(
      new Option('--resource <resource>', 'one resource of the account').conflicts([
        'file',
        'fromCustomData',
      ]),
    )
    .option(
      '--file <csv>',
      'with the columns subscription_id or customer_id, account_id and optionally resource',
    )
    .option('--from-custom-data <key>', 'link those with no account by this key of custom_data')
    .option('--resource-key <key>', 'with --from-custom-data, the key of the resource')
    .action(async (id: string | undefined, account: string | undefined, options: LinkOptions) => {
      await reportChange(
        options,
        run((caller) => linkOf(id, account, options, caller)),
        printLinks,
      );
    });

  withConsentOptions(program.command('unlink <id>'))
    .description('say that a subscription or a transaction belongs to no account')
    .action(async (subscription_id: string, options: ConsentOptions) => {
      const input = { subscription_id, ...consentOf(options) };
      await reportChange(
        options,
        run((caller) => new Unlink(input, caller)),
        printLinks,
      );
    });
}

function linkOf(
  subscription_id: string | undefined,
  account_id: string | undefined,
  options: LinkOptions,
  caller: Caller,
): Link | LinkCsv | LinkCustomData {
  const { resource, file, fromCustomData: key, resourceKey: resource_key } = options;
  const consent = consentOf(options);
  const ways = [subscription_id, file, key].filter((way) => way !== undefined);
  if (ways.length !== 1 || (resource_key && !key)) {
    throw new InvalidInput(
      'Give one of: SUBSCRIPTION_ID ACCOUNT_ID [--resource R], --file CSV, ' +
        '--from-custom-data KEY [--resource-key KEY].',
    );
  }
  if (file !== undefined) return new LinkCsv({ csv: readText(file), ...consent }, caller);
  if (key !== undefined) return new LinkCustomData({ key, resource_key, ...consent }, caller);
  return new Link({ subscription_id, account_id, resource, ...consent }, caller);
}

function printLinks({ dry_run, edits, unchanged, new_accounts }: LinkReport): void {
  // Those that are taken from an account come first.
  const rows = [...edits.filter((edit) => edit.from), ...edits.filter((edit) => !edit.from)]
    .slice(0, MAX_ROWS)
    .map((edit) => [
      sourceIdOf(edit),
      edit.customer_id,
      edit.plans,
      nameOf(edit.from),
      nameOf(edit.to),
    ]);
  if (rows.length > 0) printTable(['LINKED', 'CUSTOMER', 'PLANS', 'FROM', 'TO'], rows);
  if (edits.length > MAX_ROWS) print(`And ${edits.length - MAX_ROWS} more. --json lists them all.`);
  const changed = `${dry_run ? 'Would change' : 'Changed'} ${count(edits.length, 'link')}.`;
  print(unchanged > 0 ? `${changed} Left ${count(unchanged, 'other')} alone.` : changed);
  const warning = unseenWarning(new_accounts);
  if (warning) print(warning);
}
