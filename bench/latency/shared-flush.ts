import { setTimeout as delay } from 'node:timers/promises';
import type { Lab } from '../lab/lab.js';
import { createLedger, expectRows } from '../lab/ledger.js';
import { startApp } from '../lab/processes.js';
import { medianOf, timed } from '../lab/timing.js';
import { prepareRequest, Sender } from '../load/sender.js';
import { eventAt } from '../load/stream.js';
import { atMost, printVerdicts } from '../report/tables.js';

const APPS = 4;
const FLUSH_MS = 100;

/** Several webhook apps, each with one delivery at the same moment, on a disk that is slow to flush. */
export async function sharedFlush(lab: Lab): Promise<void> {
  const database = await createLedger(lab);
  await database.query(`DO $$ BEGIN
    EXECUTE format('ALTER DATABASE %I SET commit_delay = ${FLUSH_MS * 1000}', current_database());
    EXECUTE format('ALTER DATABASE %I SET commit_siblings = 0', current_database());
  END $$`);
  const apps = await Promise.all(
    Array.from({ length: APPS }, () => startApp(lab, database, 'webhook')),
  );
  const senders = await Promise.all(apps.map(({ url }) => Sender.open(url)));

  let sent = 0;
  const send = (sender: Sender): Promise<void> =>
    sender.send(prepareRequest(eventAt({ series: 0, subscriptions: 1000 }, sent++)));
  const slowestMs = await medianOf(9, async () => {
    await delay(3 * FLUSH_MS);
    return timed(() => Promise.all(senders.map(send)));
  });
  for (const sender of senders) sender.close();
  await expectRows(database, 'paddle.events', sent);
  printVerdicts([
    atMost(
      `The slowest of ${APPS} webhook apps, at ${FLUSH_MS} ms a flush`,
      1.5 * FLUSH_MS,
      slowestMs,
      ' ms',
    ),
  ]);
}
