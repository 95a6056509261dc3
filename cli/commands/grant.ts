import type { Command } from 'commander';
import { count } from '#infra/numbers';
import { Grant, Revoke, unseenWarning } from '#projector';
import { run } from '../shared/context.js';
import { type JsonOption, print, report } from '../shared/output.js';
import { printGrants } from '../shared/print-accounts.js';

export function addGrant(program: Command): void {
  program
    .command('grant <account_id> <plan>')
    .description('give an account a plan by hand')
    .requiredOption('--until <time>', 'when it ends')
    .requiredOption('--reason <text>', 'why, for the record')
    .option('--resource <resource>', 'for one resource of the account')
    .option('--quantity <number>', 'how many (default: 1)')
    .option('--json', 'print JSON')
    .action(async (account_id: string, plan: string, { json, ...input }: JsonOption) => {
      const grant = await run((caller) => new Grant({ account_id, plan, ...input }, caller));
      report({ json }, grant, () => {
        printGrants([grant]);
        if (!grant.is_in_catalog) print(`The catalog has no plan ${plan}. Is it spelt right?`);
        if (grant.is_new_account) print(unseenWarning([grant.account_id])!);
      });
    });

  program
    .command('revoke <account_id> [plan]')
    .description("end an account's grants now")
    .option('--resource <resource>', 'only those for this resource')
    .option('--grant <id>', 'only this one')
    .option('--json', 'print JSON')
    .action(async (account_id: string, plan: string | undefined, options: RevokeOptions) => {
      const input = { account_id, plan, resource: options.resource, grant_id: options.grant };
      report(options, await run((caller) => new Revoke(input, caller)), ({ grants }) => {
        printGrants(grants);
        print(`Ended ${count(grants.length, 'grant')}.`);
      });
    });
}

interface RevokeOptions extends JsonOption {
  resource?: string;
  grant?: string;
}
