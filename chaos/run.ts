import { createLog } from '#infra/log';
import { Loop } from '#infra/loop';
import { countRows, drained } from '../bench/lab/ledger.js';
import { progress } from '../bench/report/tables.js';
import { compareWithTruth, type Difference, unredacted } from './compare.js';
import { type FaultName, FAULTS } from './faults.js';
import { Follower } from './follower.js';
import { schedule } from './schedule.js';
import { simulateSeller } from './seller.js';
import type { Stage } from './stage.js';
import { Traffic } from './traffic.js';

export interface RunOptions {
  events: number;
  faults: number;
  seed: number;
  only: FaultName[];
}

export interface Findings {
  events: number;
  /** How many rows each table has. */
  rows: Record<'subscriptions' | 'transactions' | 'purchases' | 'customers', number>;
  erased: number;
  faults: FaultName[];
  traffic: Traffic;
  follower: Follower;
  logged: number;
  unprojected: number;
  unredacted: number;
  differences: Difference[];
}

const PERIODS = 8;
/** On average, with its customer, payments and refunds, and the shopper beside it. */
const EVENTS_PER_SUBSCRIPTION = 70;
const FOLLOW_MS = 50;

/** Each fault strikes early in a share of the traffic, so none meets an idle service. */
export async function run(stage: Stage, options: RunOptions): Promise<Findings> {
  const { database } = stage;
  const subscriptions = Math.ceil(options.events / EVENTS_PER_SUBSCRIPTION);
  const { seed } = options;
  const seller = await simulateSeller(database, { subscriptions, seed, periods: PERIODS });
  const { simulation } = seller;
  const events = countOf(simulation.events());
  const traffic = new Traffic(stage, simulation);
  const follower = new Follower(database);
  const following = new Loop(
    'Following',
    FOLLOW_MS,
    () => follower.read(),
    createLog('cli', 'silent'),
  );
  const faults = schedule(options.only, options.faults, seed);
  const share = Math.floor(events / faults.length);

  following.start();
  try {
    for (const [turn, fault] of faults.entries()) {
      progress(`${turn + 1} of ${faults.length}: ${fault.name}`);
      const calm = share * (0.1 + 0.3 * fault.random());
      await traffic.send(share, calm, () => FAULTS[fault.name](stage, fault));
      await Promise.all(stage.apps.map((app) => app.ready()));
    }
    progress('Delivering the rest, and comparing');
    await traffic.send(Infinity);
    await drained(database);
  } finally {
    await following.stop();
  }
  while (await follower.read());

  return {
    events,
    rows: {
      subscriptions: await countRows(database, 'paddle.subscriptions'),
      transactions: await countRows(database, 'paddle.transactions'),
      purchases: await countRows(database, 'paddle.purchases'),
      customers: await countRows(database, 'paddle.customers'),
    },
    erased: stage.erased.size,
    faults: faults.map(({ name }) => name),
    traffic,
    follower,
    logged: await countRows(database, 'paddle.events'),
    unprojected: await countRows(
      database,
      "paddle.event_states WHERE state IN ('pending', 'failed')",
    ),
    unredacted: (await unredacted(database, stage)).length,
    differences: await compareWithTruth(database, seller, stage, follower),
  };
}

function countOf(events: Iterator<unknown>): number {
  let count = 0;
  while (!events.next().done) count++;
  return count;
}
