import pg from 'pg';
import type { Lab } from '../lab/lab.js';
import { createLedger } from '../lab/ledger.js';
import { startApps } from '../lab/processes.js';
import { percentile } from '../lab/timing.js';
import { VISIBLE_WITHIN_MS } from '../latency/latency.js';
import { appliedPerSecond } from '../load/burst.js';
import { Generator } from '../load/generator.js';
import { eventsOf } from '../load/stream.js';
import { trickle } from '../load/trickle.js';
import { atMost, printTable, type Verdict } from '../report/tables.js';

interface Measured {
  perSecond: number;
  visibleMs: number;
  queueMegabytes: number;
}

/** The same burst and trickle twice, once while a transaction keeps VACUUM from removing any row. */
export async function longTransaction(lab: Lab): Promise<Verdict[]> {
  const generator = new Generator(lab);
  const free = await lab.scoped(() => measure(lab, generator, false));
  const held = await lab.scoped(() => measure(lab, generator, true));
  printTable(
    ["The site's long transaction", 'Applied a second', 'Then visible, p99 ms', 'Queue, MB'],
    Object.entries({ None: free, Open: held }).map(([name, one]) => [
      name,
      one.perSecond,
      one.visibleMs,
      one.queueMegabytes,
    ]),
  );
  return [
    atMost('Long transaction: time to apply a burst', 1.3, free.perSecond / held.perSecond),
    atMost('Long transaction: p99 to visible afterwards', VISIBLE_WITHIN_MS, held.visibleMs, ' ms'),
    atMost('Long transaction: size of the queue afterwards', 3, held.queueMegabytes, ' MB'),
  ];
}

async function measure(lab: Lab, generator: Generator, isHeld: boolean): Promise<Measured> {
  const database = await createLedger(lab);
  const { url } = (await startApps(lab, database)).webhook;
  if (isHeld) {
    const site = new pg.Client(database.url);
    await site.connect();
    lab.defer(() => site.end());
    await site.query(`BEGIN ISOLATION LEVEL REPEATABLE READ;
      SELECT pg_current_xact_id(), count(*) FROM paddle.subscriptions`);
  }

  const stream = { series: 0, subscriptions: lab.sized(20_000) };
  const job = { url, stream, from: 0, count: lab.sized(60_000) };
  const perSecond = await appliedPerSecond(generator, database, job);
  const later = eventsOf({ ...stream, series: 1 }, lab.sized(500, 20));
  const { visible } = await trickle(url, database, later);
  const [queue] = await database.query<{ bytes: number }>(
    "SELECT pg_relation_size('paddle.queue') AS bytes",
  );
  return { perSecond, visibleMs: percentile(visible, 99), queueMegabytes: queue!.bytes / 1e6 };
}
