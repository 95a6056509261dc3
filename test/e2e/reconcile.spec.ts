import { describe, expect, it } from '@jest/globals';
import { Reconcile } from '#projector/features/reconciliation/reconcile.command';
import { adjustment } from '#simulator/payloads';
import { CATALOG, FULL_CATALOG } from '#simulator/prices';
import { Simulation } from '#simulator/simulation';
import { event } from '../support/events.js';
import { startLedger, startTestApp } from '../support/ledger.js';
import { CALLER } from '../support/open-ledger.js';
import { startPaddle } from '../support/paddle.js';
import { daysAgo } from '../support/time.js';
import { deliverAll } from '../support/traffic.js';
import { rowsLikeTruth } from '../support/truth.js';

/** The projector has no key, so that its schedule does not get there first. */
async function start(held, { catalog, ...options } = {}) {
  const paddle = await startPaddle(held, options);
  const ledger = await startLedger({ settings: paddle.settings, catalog, projectors: 0 });
  await startTestApp('projector', { ...ledger.variables, PADDLE_API_KEY: '' });
  const reconcile = (input = {}) => ledger.run(new Reconcile(input, CALLER));
  return { ...ledger, paddle, reconcile };
}

describe('reconcile', () => {
  const faults = { 2: 'rate_limit', 5: 'server_error', 6: 'html_error', 9: 'cut_connection' };
  it.each([
    ['Paddle keeps them', CATALOG, {}],
    ['the API keeps failing', CATALOG, { fault: ({ number }) => faults[number % 15] }],
    // Held plans follow from history, which a snapshot cannot bring back.
    ['they are older than Paddle keeps', FULL_CATALOG, { retentionDays: 10 }],
  ])(
    'makes 2,000 subscriptions true after a tenth of the events were lost, when %s',
    async (_, catalog, options) => {
      const simulation = new Simulation({ subscriptions: 2000, periods: 3, periodDays: 25 });
      const truth = [...simulation.truth(catalog)];
      const ledger = await start(simulation, { catalog, ...options });
      const mishaps = { drop: 0.1, repeat: 0.1, shuffle: 3000, connections: 64 };
      const { dropped } = await deliverAll(ledger.webhook, simulation.events(), mishaps);
      await ledger.settled();
      expect(await rowsLikeTruth(ledger.sql)).not.toEqual(truth);

      const result = await ledger.reconcile();
      expect(await rowsLikeTruth(ledger.sql)).toEqual(truth);
      expect(result).toMatchObject({ subscriptions_listed: 2000, subscriptions_held: 2000 });
      if (options.retentionDays) expect(result.repaired).toBeGreaterThan(50);
      else expect(result).toMatchObject({ events_missed: dropped, repaired: 0 });

      const again = { events_appended: 0, events_missed: 0, repaired: 0, shifts: [] };
      expect(await ledger.reconcile()).toMatchObject(again);
    },
    120_000,
  );

  it('logs a missed refund under its own id, and reports it', async () => {
    const refund = event('adjustment.created', daysAgo(1), adjustment({ id: 'adj_1' }));
    const ledger = await start({ events: [refund] });
    const { code, stdout } = await ledger.cli('reconcile');

    expect(code).toBe(0);
    expect(stdout).toMatch(new RegExp(`had missed 1 event[^]*${refund.event_id} +adjustment`));
    expect(await ledger.attention()).toEqual(['refund adj_1']);
    await ledger.send(refund);
    expect(await ledger.sql('SELECT event_id, source FROM paddle.events')).toEqual([
      { event_id: refund.event_id, source: 'api' },
    ]);
  });
});
