import { describe, expect, it } from '@jest/globals';
import { CATALOG } from '#simulator/prices';
import { Simulation } from '#simulator/simulation';
import { connect } from '../../support/database.js';
import { update } from '../../support/events.js';
import { eventually } from '../../support/eventually.js';
import { post, startLedger } from '../../support/ledger.js';
import { expectTimely503, postUntilAcknowledged, waitingFor } from '../../support/outages.js';
import {
  reconfigure,
  startCluster,
  startPgBouncer,
  startProxy,
  startSynchronousStandby,
} from '../../support/servers.js';
import { deliverAll } from '../../support/traffic.js';
import { expectTruth } from '../../support/truth.js';

describe('a synchronous standby', () => {
  it("makes a cancelled wait a 503, and holds up the retry's duplicate too", async () => {
    // Neither default may be inherited: one skips the wait, and the other hides its warning.
    const settings = { synchronous_commit: 'off', client_min_messages: 'error' };
    const primary = await startCluster({ settings });
    const { webhook, sql } = await startLedger({ url: primary.url, projectors: 0 });
    const standby = await startSynchronousStandby(primary);
    await standby.stop('immediate');
    const event = update(1);

    const answer = post(webhook, event);
    await eventually(async () => {
      const cancelled = await sql(`
        SELECT pg_cancel_backend(pid) FROM pg_stat_activity
        WHERE wait_event = 'SyncRep' AND query LIKE '%append_events%'`);
      expect(cancelled).toHaveLength(1);
    });
    expect(await answer).toMatchObject({ code: 503 });
    expect(await sql('SELECT FROM paddle.events')).toHaveLength(1);
    await expectTimely503(webhook, event);

    await standby.start();
    expect(await postUntilAcknowledged(webhook, event)).toBe('duplicate');
  });

  it("does not report an admin's change as done when its wait was cancelled", async () => {
    const primary = await startCluster({ settings: { client_min_messages: 'error' } });
    const { database, sql } = await startLedger({ url: primary.url, projectors: 0 });
    await (await startSynchronousStandby(primary)).stop('immediate');

    const outcome = database
      .transaction((tx) => tx.query("INSERT INTO paddle.catalog VALUES ('pri_x', 'extra')"))
      .catch((error) => error.message);
    await eventually(async () => {
      const [{ pid }] = await waitingFor(sql, 'SyncRep');
      await sql('SELECT pg_cancel_backend($1)', [pid]);
    });
    expect(await outcome).toMatch(/unavailable.*synchronous replication/);
  });

  it.each([
    ['directly', (url) => url],
    ['through PgBouncer', startPgBouncer],
  ])('strands no backend when it stalls and the app connects %s', async (_, route) => {
    const primary = await startCluster();
    const { webhook } = await startLedger({ url: await route(primary.url), projectors: 0 });
    const sql = await reconfigure(primary, 'synchronous_standby_names', 'absent');
    await eventually(async () =>
      expect(await post(webhook, update(0))).toMatchObject({ code: 503 }),
    );

    await expectTimely503(webhook, update(1));
    await webhook.stop();

    await eventually(async () => expect(await waitingFor(sql, 'SyncRep')).toEqual([]), 5000);
  });

  it('takes over under traffic with nothing acknowledged lost', async () => {
    const primary = await startCluster();
    const address = await startProxy(primary.url);
    const ledger = await startLedger({ url: address.url, catalog: CATALOG });
    const standby = await startSynchronousStandby(primary);
    const simulation = new Simulation({ subscriptions: 100 });

    const failOver = async () => {
      await primary.stop('immediate');
      address.targetPort = standby.port;
      await (
        await connect(standby.url)
      )('SELECT pg_promote()');
    };
    let [acknowledged, failover] = [0, undefined];
    const report = await deliverAll(ledger.webhook, simulation.events(), {
      onAnswer: ({ status }) => {
        if (status === 200 && ++acknowledged === 300) failover = failOver();
      },
    });
    await failover;

    expect(report.statuses[503]).toBeGreaterThan(0);
    await ledger.settled();
    const sql = await connect(standby.url);
    expect(await sql('SELECT FROM paddle.events')).toHaveLength(600);
    await expectTruth(sql, simulation);
  });
});
