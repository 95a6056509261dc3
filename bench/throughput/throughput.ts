import type { Lab } from '../lab/lab.js';
import { median } from '../lab/timing.js';
import { CONNECTIONS, Generator } from '../load/generator.js';
import { eventAt } from '../load/stream.js';
import { atLeast, atMost, figure, printTable, printVerdicts, progress } from '../report/tables.js';
import { writeChart } from './chart.js';
import { type ContenderName, CONTENDERS } from './contenders.js';
import { type Load, type Round, runRound } from './round.js';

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

/** The product beside three baselines, in alternating rounds. */
export async function throughput(lab: Lab): Promise<void> {
  const all = Object.keys(CONTENDERS) as ContenderName[];
  const names = lab.select(
    all,
    all.filter((name) => name !== 'one-process'),
  );
  const load: Load = {
    stream: { series: 0, subscriptions: lab.sized(lab.options.subscriptions, 500) },
    warmUp: lab.sized(5000),
    measured: lab.sized(50_000),
    oneByOne: lab.sized(1000),
  };

  const generator = new Generator(lab);
  const results: Results = new Map(names.map((name) => [name, []]));
  for (let number = 1; number <= lab.options.rounds; number++) {
    for (const name of number % 2 ? names : names.toReversed()) {
      const round = await lab.scoped(async () =>
        runRound(lab, generator, await CONTENDERS[name](lab), load),
      );
      results.get(name)!.push(round);
      progress(`Round ${number}, ${name}: ${figure(round.perSecond)} a second`);
    }
  }

  describe(load);
  report(results);
  if (lab.options.chart) {
    writeChart(names.map((name) => [name, middle(results, name, 'perSecond')]));
  }
}

function middle(results: Results, name: ContenderName, measure: Measure): number {
  return median(results.get(name)!.map((round) => round[measure]));
}

function describe({ stream, warmUp, measured }: Load): void {
  console.log(
    `${figure(measured)} events of ${figure(JSON.stringify(eventAt(stream, 3)).length)} bytes ` +
      `over ${figure(stream.subscriptions)} subscriptions and ${CONNECTIONS} connections, ` +
      `after ${figure(warmUp)} to warm up.\n`,
  );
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
