import { describe, expect, it } from '@jest/globals';
import { CATALOG } from '#simulator/prices';
import { Simulation } from '#simulator/simulation';
import { runCommand } from '../../support/command.js';
import { connect, createDatabase } from '../../support/database.js';
import { eventually } from '../../support/eventually.js';
import { startLedger, startTestApp } from '../../support/ledger.js';
import { variablesFor } from '../../support/open-ledger.js';
import { createOwner, createRole } from '../../support/roles.js';
import { deliverAll } from '../../support/traffic.js';
import { expectTruth } from '../../support/truth.js';

describe('roles that are no superuser', () => {
  it('run everything: one that owns only the schema, and one that can only append', async () => {
    const url = await createDatabase({ isEmpty: true });
    const [owner, appender] = [await createOwner(url), await createRole(url)];
    const admin = await connect(url);
    const ledger = await startLedger({ url: owner.url, catalog: CATALOG });
    expect(await ledger.cli('permit', 'webhook', appender.name)).toMatchObject({ code: 0 });
    const webhook = await startTestApp('webhook', variablesFor(appender.url));
    const simulation = new Simulation({ subscriptions: 20 });

    const report = await deliverAll(webhook, simulation.events(), { repeat: 0.2 });
    await ledger.settled();

    expect(Object.keys(report.statuses)).toEqual(['200']);
    await expectTruth(admin, simulation);
    expect(await ledger.api('POST', 'reprojections', { body: {} })).toMatchObject({
      body: { events: 120, differing: [] },
    });
    await eventually(async () =>
      expect(
        await admin("SELECT count::int FROM paddle.deliveries WHERE outcome = 'accepted'"),
      ).not.toEqual([]),
    );
    const asAppender = await connect(appender.url);
    await expect(asAppender('TABLE paddle.events')).rejects.toThrow('permission denied');
  });

  it('are told who must migrate, if they may not', async () => {
    const { url } = await createRole(await createDatabase({ isEmpty: true }));
    expect(await runCommand(['start', 'webhook'], variablesFor(url))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`run "paddle-ledger migrate" as the schema's owner`),
    });
  });
});
