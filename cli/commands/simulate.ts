import type { Command } from 'commander';
import { Simulate, type Simulated, type SimulatedAction } from '#projector';
import { run } from '../shared/context.js';
import { type JsonOption, print, report } from '../shared/output.js';

interface Options extends JsonOption {
  account?: string;
  plan?: string;
  atPeriodEnd?: boolean;
}

export function addSimulate(program: Command): void {
  const simulate = program
    .command('simulate')
    .description('log and apply what Paddle would send, with no Paddle account');

  const add = (action: SimulatedAction, description: string): Command =>
    simulate.command(action).description(description).option('--json', 'print JSON');
  const checkout = (action: SimulatedAction, description: string): Command =>
    add(action, description)
      .requiredOption('--account <account_id>', 'who pays')
      .requiredOption('--plan <plan>', 'for what')
      .option('--resource <resource>', 'for one resource of the account')
      .option('--quantity <number>', 'how many (default: 1)')
      .action((options: Options) => take(action, options));
  const step = (action: SimulatedAction, description: string): Command =>
    add(action, description)
      .argument('<id>', 'as "simulate subscribe" or "simulate buy" printed it')
      .action((id: string, options: Options) => take(action, options, id));

  checkout('subscribe', 'start a monthly subscription').option('--trial', 'with 14 days free');
  checkout('buy', 'make a one-time purchase');
  step('renew', 'pay for the next period, or for the one that failed');
  step('fail', "fail a renewal's payment");
  step('pause', 'pause a subscription now');
  step('resume', 'resume a paused subscription');
  step('cancel', 'cancel a subscription now').option('--at-period-end', 'only schedule it');
  step('refund', "refund a transaction, or a subscription's last payment");
}

async function take(action: SimulatedAction, options: Options, id?: string): Promise<void> {
  const { json, account, atPeriodEnd, ...rest } = options;
  const input = { action, id, account_id: account, at_period_end: atPeriodEnd, ...rest };
  const result = await run((caller) => new Simulate(input, caller), { mayCreate: !id });
  // With --json too, since a misspelt plan looks just like a new one.
  if (result.stand_in_price_id) {
    console.error(
      `There is no catalog to check the plan's name against, so ${JSON.stringify(options.plan)} ` +
        `was added with the made-up price ${result.stand_in_price_id}.`,
    );
  }
  report({ json }, result, () => print(...linesOf(action, options, result)));
}

function linesOf(action: SimulatedAction, { atPeriodEnd }: Options, result: Simulated): string[] {
  const { subscription_id, transaction_id, status, account_id, plans } = result;
  const ending = atPeriodEnd ? ', and set to cancel at the end of its period' : '';
  return [
    action === 'refund'
      ? `${transaction_id} is refunded.`
      : `${subscription_id ?? transaction_id} is ${status}${ending}.`,
    account_id === null
      ? 'It belongs to no account.'
      : `The account ${account_id} has ${plans.join(', ') || 'no plan'}.`,
  ];
}
