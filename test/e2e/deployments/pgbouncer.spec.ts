import { describe, expect, it } from '@jest/globals';
import { CATALOG } from '#simulator/prices';
import { Simulation } from '#simulator/simulation';
import { connect, createDatabase } from '../../support/database.js';
import { startLedger } from '../../support/ledger.js';
import { projectionLag } from '../../support/outages.js';
import { startPgBouncer } from '../../support/servers.js';
import { deliverAll } from '../../support/traffic.js';
import { expectTruth } from '../../support/truth.js';

describe('PgBouncer in transaction mode', () => {
  it('scenario 25: events are projected within a second, though no notification passes', async () => {
    const ledger = await startLedger({ url: await startPgBouncer(await createDatabase()) });
    expect(await projectionLag(ledger)).toBeLessThan(1);
  });

  it('carries the migrations, two projectors and a reprojection on four connections', async () => {
    const direct = await createDatabase({ isEmpty: true });
    const url = await startPgBouncer(direct, 4);
    const ledger = await startLedger({ url, catalog: CATALOG, projectors: 2 });
    const simulation = new Simulation({ subscriptions: 50, mix: 'everything' });

    await deliverAll(ledger.webhook, simulation.events(), { repeat: 0.1, shuffle: 50 });
    await ledger.settled();

    await expectTruth(await connect(direct), simulation);
    const { stdout } = await ledger.cli('reproject', '--json');
    expect(JSON.parse(stdout)).toMatchObject({ differing: [], set_aside: [] });
  });
});
