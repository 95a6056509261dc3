import { Command, InvalidArgumentError, Option } from 'commander';
import { FAULT_NAMES } from './faults/faults.js';
import { report } from './report.js';
import { run, type RunOptions } from './run.js';
import { Stage } from './stage.js';

/** With fewer, a fault's share of the traffic could be over before it strikes. */
const MIN_EVENTS_PER_FAULT = 200;

function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,7}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 1 to 99999999.');
}

const program = new Command('npm run chaos --')
  .description('Injects faults into the built product, on a throw-away PostgreSQL.')
  .option('--events <count>', 'the fewest events that Paddle sends', wholeNumber, 200_000)
  .option('--faults <count>', 'how many faults strike meanwhile', wholeNumber, 100)
  .option('--seed <number>', 'decides the events, and the order of the faults', wholeNumber, 1)
  .addOption(
    new Option('--only <faults...>', 'inject no others')
      .choices(FAULT_NAMES)
      .default(FAULT_NAMES, 'all'),
  )
  .option('--mutant', 'run webhook apps that answer before the commit, and pass if that is caught');

const options = program.parse().opts<RunOptions & { mutant?: true }>();
if (options.events < options.faults * MIN_EVENTS_PER_FAULT) {
  program.error(
    `Each fault needs ${MIN_EVENTS_PER_FAULT} events. Raise --events or lower --faults.`,
  );
}

const stage = new Stage();
const interrupted = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));

async function passes(): Promise<boolean> {
  await stage.open(options.mutant ? ['mutant'] : []);
  const findings = await run(stage, options);
  const holds = report(findings, options);
  if (!options.mutant) {
    console.log(holds ? 'Every check holds.' : 'A check FAILED.');
    return holds;
  }
  // A row that is merely late would do, but only one that never came proves the loss.
  const isCaught = findings.traffic.lost > 0 && findings.logged < findings.traffic.events;
  console.log(isCaught ? 'The mutant was caught losing events.' : 'The mutant ESCAPED.');
  return isCaught;
}

const code = await Promise.race([
  passes().then((ok) => (ok ? 0 : 1)),
  interrupted.then(() => 130),
]).catch((error: unknown) => {
  console.error(error);
  return 1;
});
await stage.close();
// After an error or a signal, deliveries are still retrying.
process.exit(code);
