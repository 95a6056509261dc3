import type { Lab } from '../lab/lab.js';
import { median } from '../lab/timing.js';
import { CONNECTIONS, Generator } from '../load/generator.js';
import { atLeast, atMost, figure, printTable, printVerdicts, progress } from '../report/tables.js';
import { writeChart } from './chart.js';
import { type ContenderName, CONTENDERS } from './contenders.js';
import { type Load, MIXES } from './mixes.js';
import { type Round, runRound } from './round.js';

type Results = Map<ContenderName, Round[]>;
type Measure = Exclude<keyof Round, 'cpu'>;

const TARGETS = [
  ['Acknowledged per second', 'webhook', 'upsert-only', 'perSecond', atLeast, 2],
  ['Applied per second', 'both', 'inline', 'perSecond', atLeast, 2],
  ['Applied per second, the further goal', 'both', 'upsert-only', 'perSecond', atLeast, 2],
  ['p99 time to acknowledge', 'webhook', 'inline', 'p99Ms', atMost, 1],
  ['p99 time to acknowledge', 'both', 'inline', 'p99Ms', atMost, 1],
  ['Time to acknowledge, one connection', 'webhook', 'inline', 'oneConnectionMs', atMost, 1],
  ['Time to acknowledge, one connection', 'both', 'inline', 'oneConnectionMs', atMost, 1],
] as const;

/** The product beside three baselines, in alternating rounds. Only the applied rate depends on the mix. */
export async function throughput(lab: Lab): Promise<void> {
  const all = Object.keys(CONTENDERS) as ContenderName[];
  const usual = all.filter((name) => name !== 'one-process');
  for (const [mix, loadOf] of Object.entries(MIXES)) {
    if ((lab.options.mix ?? mix) !== mix) continue;
    const names = lab.select(all, mix === 'repeated' ? usual : ['both', 'inline']);
    const load = loadOf(lab);
    const results = await lab.scoped(() => compare(lab, names, load));
    console.log(
      `### ${mix}\n\n${figure(load.measured)} events over ${figure(load.stream.subscriptions)} ` +
        `subscriptions and ${CONNECTIONS} connections, after ${figure(load.warmUp)} to warm up.\n`,
    );
    report(results);
    if (lab.options.chart && mix === 'repeated') {
      writeChart(names.map((name) => [name, middle(results, name, 'perSecond')]));
    }
  }
}

async function compare(lab: Lab, names: readonly ContenderName[], load: Load): Promise<Results> {
  const generator = new Generator(lab);
  const results: Results = new Map(names.map((name) => [name, []]));
  for (let number = 1; number <= lab.options.rounds; number++) {
    for (const name of number % 2 ? names : names.toReversed()) {
      const round = await lab.scoped(async () =>
        runRound(lab, generator, await CONTENDERS[name](lab, load), load),
      );
      results.get(name)!.push(round);
      progress(`Round ${number}, ${name}: ${figure(round.perSecond)} a second`);
    }
  }
  return results;
}

function middle(results: Results, name: ContenderName, measure: Measure): number {
  return median(results.get(name)!.map((round) => round[measure]));
}

function report(results: Results): void {
  printTable(
    ['Contender', 'Events a second', 'Each round', 'p99, ms', 'One connection, ms', 'CPU µs each'],
    [...results].map(([name, rounds]) => [
      name,
      middle(results, name, 'perSecond'),
      rounds.map(({ perSecond }) => figure(perSecond)).join(' / '),
      middle(results, name, 'p99Ms'),
      middle(results, name, 'oneConnectionMs'),
      Object.keys(rounds[0]!.cpu)
        .map((part) => `${part} ${figure(median(rounds.map(({ cpu }) => cpu[part]!)))}`)
        .join(', '),
    ]),
  );
  printVerdicts(
    TARGETS.filter(([, ours, theirs]) => results.has(ours) && results.has(theirs)).map(
      ([title, ours, theirs, measure, judge, target]) => {
        const ratio = middle(results, ours, measure) / middle(results, theirs, measure);
        return judge(`${title}: ${ours} against ${theirs}`, target, ratio);
      },
    ),
  );
}
