import type { Sql } from '#infra/database/connection';
import { createLog } from '#infra/log';
import { Loop } from '#infra/loop';
import { Simulation } from '#simulator/simulation';
import { countRows, drained } from '../bench/lab/ledger.js';
import { progress } from '../bench/report/tables.js';
import { compareWithTruth, type Differences } from './compare.js';
import { type FaultName, FAULTS } from './faults.js';
import { Follower } from './follower.js';
import { schedule } from './schedule.js';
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
  subscriptions: number;
  faults: FaultName[];
  traffic: Traffic;
  follower: Follower;
  logged: number;
  unprojected: number;
  differences: Differences;
}

const PERIODS = 8;
const FOLLOW_MS = 50;

/** Each fault strikes early in a share of the traffic, so none meets an idle service. */
export async function run(stage: Stage, options: RunOptions): Promise<Findings> {
  const { database } = stage;
  const subscriptions = Math.ceil(options.events / PERIODS);
  const events = subscriptions * PERIODS;
  const simulation = await simulate(database, subscriptions, options.seed);
  const traffic = new Traffic(stage, simulation);
  const follower = new Follower(database);
  const following = new Loop(
    'Following',
    FOLLOW_MS,
    () => follower.read(),
    createLog('cli', 'silent'),
  );
  const faults = schedule(options.only, options.faults, options.seed);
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

  const truth = [...simulation.truth(stage.catalog)];
  return {
    events,
    subscriptions,
    faults: faults.map(({ name }) => name),
    traffic,
    follower,
    logged: await countRows(database, 'paddle.events'),
    unprojected: await countRows(
      database,
      "paddle.event_states WHERE state IN ('pending', 'failed')",
    ),
    differences: await compareWithTruth(database, truth, follower.standings),
  };
}

/** A seller whose every subscription was bought with a checkout token. */
async function simulate(sql: Sql, subscriptions: number, seed: number): Promise<Simulation> {
  const simulation: Simulation = new Simulation({
    subscriptions,
    seed,
    periods: PERIODS,
    tokenFor: (number) => issued[number]?.token,
  });
  const issued = await sql.query<{ token: string }>(
    'SELECT paddle.checkout_token(id) AS token FROM unnest($1::text[]) AS id',
    [Array.from({ length: subscriptions }, (_, number) => simulation.subscriptionId(number))],
  );
  return simulation;
}
