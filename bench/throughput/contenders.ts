import { fileURLToPath } from 'node:url';
import type { Sql } from '#infra/database/connection';
import type { SimulationOptions } from '#simulator/history/history';
import { Simulation } from '#simulator/simulation';
import type { Lab } from '../lab/lab.js';
import { createLedger, drained, expectRows } from '../lab/ledger.js';
import { type Server, startApp, startServer } from '../lab/processes.js';
import { expectLatest, type Stream } from '../load/stream.js';
import { issueTokens, simulationOf } from '../load/traffic.js';
import { BASELINE_SCHEMA, type BaselineName } from './baselines.js';
import type { Load } from './mixes.js';

/** Something that takes webhooks, running on a fresh database. */
export interface Contender {
  /** The first one takes the requests. */
  servers: Server[];
  /** Waits for the work that it does after answering. */
  finish?: () => Promise<void>;
  /** Throws unless it stored what the stream's first `count` events should leave. */
  check(stream: Stream | SimulationOptions, count: number): Promise<void>;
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
      if (name === 'no-database') return;
      if ('series' in stream) return expectLatest(database, 'subscriptions', stream, count);
      await expectRows(database, 'subscriptions', stream.subscriptions);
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

async function bothApps(lab: Lab, processes: 1 | 2, { stream }: Load): Promise<Contender> {
  const database = await createLedger(lab);
  if (!('series' in stream)) await issueTokens(database, simulationOf(stream));
  const apps = processes === 1 ? [undefined] : (['webhook', 'projector'] as const);
  return {
    servers: await Promise.all(apps.map((app) => startApp(lab, database, app))),
    finish: () => drained(database),
    async check(stream, count) {
      if (!('series' in stream)) return expectTruth(database, simulationOf(stream), count);
      await expectRows(database, "paddle.event_states WHERE state = 'applied'", count);
      await expectRows(database, "paddle.subscriptions WHERE plans <> '{featured,listing}'", 0);
      await expectLatest(database, 'paddle.subscriptions', stream, count);
    },
  };
}

async function expectTruth(sql: Sql, simulation: Simulation, events: number): Promise<void> {
  await expectRows(sql, "paddle.event_states WHERE state NOT IN ('pending', 'failed')", events);
  await expectRows(sql, 'paddle.transactions', [...simulation.transactionTruth()].length);
  await expectRows(sql, 'paddle.customers', [...simulation.customerTruth()].length);
  const standing = [...simulation.purchaseTruth()].filter(({ is_refunded }) => !is_refunded);
  await expectRows(sql, 'paddle.purchases WHERE NOT is_refunded', standing.length);
  const entitled = [...simulation.truth()].filter(({ is_entitled }) => is_entitled);
  await expectRows(sql, 'paddle.subscriptions WHERE is_entitled', entitled.length);
}

export const CONTENDERS = {
  'no-database': (lab) => baseline(lab, 'no-database'),
  webhook: webhookAlone,
  'upsert-only': (lab) => baseline(lab, 'upsert-only'),
  both: (lab, load) => bothApps(lab, 2, load),
  inline: (lab) => baseline(lab, 'inline'),
  'one-process': (lab, load) => bothApps(lab, 1, load),
} satisfies Record<string, (lab: Lab, load: Load) => Promise<Contender>>;

export type ContenderName = keyof typeof CONTENDERS;
