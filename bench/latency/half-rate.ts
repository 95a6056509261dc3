import assert from 'node:assert/strict';
import type { Lab } from '../lab/lab.js';
import { createLedger } from '../lab/ledger.js';
import { startApps } from '../lab/processes.js';
import { appliedPerSecond } from '../load/burst.js';
import { Generator } from '../load/generator.js';
import { eventsOf, expectLatest } from '../load/stream.js';
import { trickle } from '../load/trickle.js';
import { figure } from '../report/tables.js';
import type { Latencies } from '../report/waits.js';

/** As in the `repeated` mix, which applies most slowly. */
const EVENTS_PER_SUBSCRIPTION = 2.8;
const VISIBLE_WITHIN_MS = 250;

/** Finds how fast a burst is applied, and then sends at half that rate for a minute. */
export async function atHalfRate(lab: Lab): Promise<Latencies> {
  const database = await createLedger(lab);
  const { url } = (await startApps(lab, database)).webhook;
  const subscriptionsFor = (events: number): number => Math.ceil(events / EVENTS_PER_SUBSCRIPTION);

  const generator = new Generator(lab);
  const [warmUp, measured] = [lab.sized(5000), lab.sized(50_000)];
  const burst = { url, stream: { series: 0, subscriptions: subscriptionsFor(warmUp + measured) } };
  await appliedPerSecond(generator, database, { ...burst, from: 0, count: warmUp });
  const fullRate = await appliedPerSecond(generator, database, {
    ...burst,
    from: warmUp,
    count: measured,
  });

  const [perSecond, seconds] = [Math.round(fullRate / 2), lab.sized(60)];
  const count = perSecond * seconds;
  const stream = {
    series: 1,
    firstSubscription: burst.stream.subscriptions,
    subscriptions: subscriptionsFor(count),
  };
  const start = performance.now();
  const { visible } = await trickle(url, database, eventsOf(stream, count), perSecond);
  const lateSeconds = (performance.now() - start) / 1000 - seconds;
  assert(lateSeconds < 2, `The sender fell ${figure(lateSeconds)} s behind its timetable.`);
  await expectLatest(database, 'paddle.subscriptions', stream, count);
  return {
    title: `At half the applied rate, ${figure(perSecond)} a second for ${seconds} s`,
    waits: visible,
    targetMs: VISIBLE_WITHIN_MS,
  };
}
