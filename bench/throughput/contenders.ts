import { fileURLToPath } from 'node:url';
import type { Lab } from '../lab/lab.js';
import { createLedger, drained, expectRows } from '../lab/ledger.js';
import { type Server, startApp, startServer } from '../lab/processes.js';
import { expectLatest, type Stream } from '../load/stream.js';
import { BASELINE_SCHEMA, type BaselineName } from './baselines.js';

/** Something that takes webhooks, running on a fresh database. */
export interface Contender {
  /** The first one takes the requests. */
  servers: Server[];
  /** Waits for the work that it does after answering. */
  finish?: () => Promise<void>;
  /** Throws unless it stored what the stream's first `count` events should leave. */
  check(stream: Stream, count: number): Promise<void>;
}

const BASELINE_PROCESS = fileURLToPath(new URL('baseline-process.js', import.meta.url));

async function baseline(lab: Lab, name: BaselineName): Promise<Contender> {
  const database = await lab.createDatabase();
  await database.query(BASELINE_SCHEMA);
  const variables = { DATABASE_URL: database.url };
  return {
    servers: [await startServer(lab, 'webhook', [BASELINE_PROCESS, name], variables)],
    async check(stream, count) {
      if (name === 'inline') await expectRows(database, 'events', count);
      if (name !== 'no-database') await expectLatest(database, 'subscriptions', stream, count);
    },
  };
}

async function webhookAlone(lab: Lab): Promise<Contender> {
  const database = await createLedger(lab);
  return {
    servers: [await startApp(lab, database, 'webhook')],
    async check(_, count) {
      await expectRows(database, 'paddle.events', count);
      await expectRows(database, 'paddle.queue', count);
    },
  };
}

async function bothApps(lab: Lab, processes: 1 | 2): Promise<Contender> {
  const database = await createLedger(lab);
  const apps = processes === 1 ? [undefined] : (['webhook', 'projector'] as const);
  return {
    servers: await Promise.all(apps.map((app) => startApp(lab, database, app))),
    finish: () => drained(database),
    async check(stream, count) {
      await expectRows(database, "paddle.event_states WHERE state = 'applied'", count);
      await expectRows(database, "paddle.subscriptions WHERE plans <> '{featured,listing}'", 0);
      await expectLatest(database, 'paddle.subscriptions', stream, count);
    },
  };
}

export const CONTENDERS = {
  'no-database': (lab) => baseline(lab, 'no-database'),
  webhook: webhookAlone,
  'upsert-only': (lab) => baseline(lab, 'upsert-only'),
  both: (lab) => bothApps(lab, 2),
  inline: (lab) => baseline(lab, 'inline'),
  'one-process': (lab) => bothApps(lab, 1),
} satisfies Record<string, (lab: Lab) => Promise<Contender>>;

export type ContenderName = keyof typeof CONTENDERS;
