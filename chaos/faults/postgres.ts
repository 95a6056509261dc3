import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import { until } from '../patience.js';
import type { Stage } from '../stage.js';
import type { Fault } from './fault.js';
import { forbidWrites } from './forbid-writes.js';

const TERMINATE_BACKENDS = `
  SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name LIKE 'paddle-ledger%'`;

/** It refuses half of the subscriptions, so that most batches have rows of both kinds. */
const ADD_TRIGGER = `
  CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'Not now'; END $$;
  CREATE OR REPLACE TRIGGER refuse BEFORE INSERT OR UPDATE ON paddle.subscriptions
  FOR EACH ROW WHEN (hashtext(NEW.subscription_id) % 2 = 0) EXECUTE FUNCTION refuse()`;
const A_FAILED_EVENT = "SELECT FROM paddle.outcomes WHERE state = 'failed' LIMIT 1";

async function setReadOnly(stage: Stage, value: 'on' | 'off'): Promise<void> {
  const { database } = stage;
  await until(`default_transaction_read_only is ${value}`, async () => {
    await database.query(`ALTER SYSTEM SET default_transaction_read_only = ${value}`);
    await database.query('SELECT pg_reload_conf()');
    const text = "SELECT WHERE current_setting('default_transaction_read_only') = $1";
    return (await database.query(text, [value])).length > 0;
  });
}

export const POSTGRES_FAULTS = {
  'stop-postgres': { weight: 20, needs: 'server', strike: (stage) => stage.crashDatabase() },

  'fill-disk': {
    weight: 15,
    needs: 'server',
    async strike(stage, { holdMs, verdicts }) {
      await forbidWrites(stage.cluster);
      // A database that is read-only too says only that.
      await verdicts.expectFinding(['disk_full', 'database_read_only'], stage.projector);
      await delay(holdMs);
      await assert.rejects(stage.database.query('CHECKPOINT'), 'PostgreSQL could still write.');
      // A server gives up once it cannot write its WAL. The next one has no limit.
      await stage.crashDatabase();
    },
  },

  'terminate-backends': {
    weight: 130,
    strike: (stage) =>
      until('a backend is ended', async () => (await stage.query(TERMINATE_BACKENDS)).length > 0),
  },

  'lock-log': {
    weight: 80,
    strike: ({ database }, { outageMs }) =>
      until('the log has been locked', () =>
        database.transaction((tx) => tx.query('LOCK paddle.events').then(() => delay(outageMs))),
      ),
  },

  'read-only': {
    weight: 80,
    async strike(stage, { holdMs, verdicts }) {
      await setReadOnly(stage, 'on');
      await delay(holdMs);
      await verdicts.expectFinding(['database_read_only'], stage.projector);
      await setReadOnly(stage, 'off');
    },
  },

  'failing-trigger': {
    weight: 30,
    async strike(stage, { holdMs, verdicts }) {
      await stage.query(ADD_TRIGGER);
      await delay(holdMs);
      await until('an event fails', async () => (await stage.query(A_FAILED_EVENT)).length > 0);
      await until('there is a verdict', () => verdicts.look());
      await stage.query('DROP TRIGGER IF EXISTS refuse ON paddle.subscriptions');
      await stage.admin('POST', 'replays', { failed: true });
    },
  },
} satisfies Record<string, Fault>;
