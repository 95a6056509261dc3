import { setTimeout as delay } from 'node:timers/promises';
import { catalogFile } from '#simulator/offer';
import type { Random } from '#simulator/random';
import type { AppProcess } from './app-process.js';
import { OFFERS } from './offers.js';
import type { Stage } from './stage.js';

export interface Occasion {
  random: Random;
  /** How long an outage lasts. */
  holdMs: number;
}

/** Does its damage, and resolves once the cause is gone. Recovering is left to the apps. */
type Fault = (stage: Stage, occasion: Occasion) => Promise<unknown>;

const REPLY_PATIENCE_MS = 30_000;
/** One fewer than there are, so that each is in its turn the one that stays. */
const OFFERS_PER_CHANGE = OFFERS.length - 1;

/** Customers whose events have just come, so that more of them are on their way. */
const BUSY_CUSTOMERS = `
  SELECT DISTINCT customer_id FROM (
    SELECT paddle.text_of(body)::json #>> '{data,customer_id}' AS customer_id
    FROM paddle.events ORDER BY received_at DESC LIMIT 20
  ) newest WHERE customer_id IS NOT NULL LIMIT 5`;

const oneOf = (apps: AppProcess[], random: Random): AppProcess =>
  apps[Math.floor(random() * apps.length)]!;

async function killAndRestart(app: AppProcess): Promise<void> {
  await app.kill();
  await app.start();
}

async function loseReply({ proxy }: Stage, request: string): Promise<void> {
  const tooLate = delay(REPLY_PATIENCE_MS, 'too late', { ref: false });
  if (await Promise.race([proxy.loseReplyTo(request), tooLate])) {
    throw new Error(`No app sent ${request}, so no reply was lost.`);
  }
  proxy.resetDead();
}

async function setReadOnly({ database }: Stage, isReadOnly: boolean): Promise<void> {
  await database.query(`ALTER SYSTEM SET default_transaction_read_only = ${isReadOnly}`);
  await database.query('SELECT pg_reload_conf()');
}

export const FAULTS = {
  'kill-webhook': ({ webhooks }, { random }) => killAndRestart(oneOf(webhooks, random)),

  'kill-projector': ({ projectors }, { random }) => killAndRestart(oneOf(projectors, random)),

  'stop-postgres': async ({ cluster }) => {
    await cluster.stop('immediate');
    await cluster.start();
  },

  'terminate-backends': ({ database }) =>
    database.query(`
      SELECT pg_terminate_backend(pid) FROM pg_stat_activity
      WHERE application_name LIKE 'paddle-ledger%'`),

  'swallow-packets': async ({ proxy }, { holdMs }) => {
    proxy.swallow();
    await delay(holdMs);
    proxy.heal();
    proxy.resetDead();
  },

  'lose-append-reply': (stage) => loseReply(stage, 'append_events'),

  // The zero byte ends the statement, which tells it from READ COMMITTED.
  'lose-projection-reply': (stage) => loseReply(stage, 'COMMIT\0'),

  'lock-log': ({ database }, { holdMs }) =>
    database.transaction((tx) => tx.query('LOCK paddle.events').then(() => delay(holdMs))),

  'read-only': async (stage, { holdMs }) => {
    await setReadOnly(stage, true);
    await delay(holdMs / 4);
    await setReadOnly(stage, false);
  },

  reproject: (stage, { random }) =>
    stage.admin(oneOf(stage.projectors, random), 'POST', 'reprojections'),

  'kill-reprojection': async (stage, { random }) => {
    const projector = oneOf(stage.projectors, random);
    const cutShort = stage.admin(projector, 'POST', 'reprojections').catch(() => undefined);
    await delay(50 + random() * 250);
    await Promise.all([killAndRestart(projector), cutShort]);
  },

  'change-catalog': async (stage, { random }) => {
    for (let step = 0; step < OFFERS_PER_CHANGE; step++) {
      stage.offer = OFFERS[(OFFERS.indexOf(stage.offer) + 1) % OFFERS.length]!;
      const projector = oneOf(stage.projectors, random);
      await stage.admin(projector, 'PUT', 'catalog?force=true', catalogFile(stage.offer));
    }
  },

  erase: async (stage, { random }) => {
    const customers = await stage.database.query<{ customer_id: string }>(BUSY_CUSTOMERS);
    for (const { customer_id } of customers) {
      stage.erased.add(customer_id);
      await stage.admin(oneOf(stage.projectors, random), 'POST', 'erasures', { customer_id });
    }
  },
} satisfies Record<string, Fault>;

export type FaultName = keyof typeof FAULTS;
export const FAULT_NAMES = Object.keys(FAULTS) as FaultName[];
