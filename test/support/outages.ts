import { expect } from '@jest/globals';
import { spawnCommand } from './command.js';
import { update } from './events.js';
import { eventually } from './eventually.js';
import { post } from './ledger.js';

export async function expectTimely503(webhook, event) {
  const sentAt = performance.now();
  expect(await post(webhook, event)).toMatchObject({ code: 503, reason: 'database_unavailable' });
  expect(performance.now() - sentAt).toBeLessThan(4000);
}

/** Posts an event until it gets 200, as Paddle would. Gives `accepted` or `duplicate`. */
export const postUntilAcknowledged = (webhook, event) =>
  eventually(async () => {
    const { code, status } = await post(webhook, event);
    expect(code).toBe(200);
    return status;
  });

export const readiness = async (app) => (await fetch(`${app.url}/readyz`)).status;

/** The backends that wait for this, such as `SyncRep` or a `relation`'s lock. */
export const waitingFor = (sql, waitEvent) =>
  sql('SELECT pid FROM pg_stat_activity WHERE wait_event = $1 AND datname = current_database()', [
    waitEvent,
  ]);

/** Starts an app as a process, and waits until it listens. */
export async function spawnApp(name, variables) {
  const command = spawnCommand(['start', name], { ...variables, LOG_LEVEL: 'info' });
  const logged = (message) =>
    eventually(() => {
      const lines = command.output.stdout.split('\n');
      return JSON.parse(lines.find((line) => line.includes(`"msg":"${message}"`)));
    }, 50_000);
  return { ...command, logged, url: (await logged('Listening')).url };
}

/** Seconds from log to change feed, by the database's clock: the median of three new events. */
export async function projectionLag(ledger, beforeEach = async () => {}) {
  for (const id of ['sub_a', 'sub_b', 'sub_c']) {
    await beforeEach();
    await ledger.deliver(update(1, 'active', { id }));
  }
  const lags = await ledger.sql(`
    SELECT extract(epoch FROM changed_at - received_at)::float AS lag
    FROM paddle.changes JOIN paddle.events ON entity_id = subscription_id ORDER BY lag`);
  expect(lags).toHaveLength(3);
  return lags[1].lag;
}
