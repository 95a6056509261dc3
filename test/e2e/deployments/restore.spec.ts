import { describe, expect, it } from '@jest/globals';
import { CATALOG } from '#simulator/prices';
import { Simulation } from '#simulator/simulation';
import { backUp } from '../../support/backup.js';
import { connect } from '../../support/database.js';
import { post, startLedger } from '../../support/ledger.js';
import { createOwner } from '../../support/roles.js';
import { startCluster } from '../../support/servers.js';
import { deliverAll } from '../../support/traffic.js';
import { expectTruth } from '../../support/truth.js';

describe('pg_dump and pg_restore', () => {
  it('carry pending work, tokens and the change feed into a new cluster', async () => {
    const simulation = new Simulation({ subscriptions: 30 });
    const events = [...simulation.events()];
    const old = await startLedger({ catalog: CATALOG });
    await deliverAll(old.webhook, events.slice(0, 60));
    await old.settled();
    await old.projectors[0].stop();
    await deliverAll(old.webhook, events.slice(60, 150));
    expect(await old.sql('SELECT FROM paddle.queue')).toHaveLength(90);
    const token = "SELECT paddle.checkout_token('account-1')";
    const feed = 'SELECT * FROM paddle.changes ORDER BY position';
    const [issued, changes] = [await old.sql(token), await old.sql(feed)];

    const { url } = await createOwner((await startCluster()).url);
    const restore = await backUp(old.url);
    await restore(url);

    const restored = await startLedger({ url, catalog: {} });
    await restored.settled();
    expect(await restored.sql("SELECT FROM paddle.event_states WHERE state = 'pending'")).toEqual(
      [],
    );
    expect(await post(restored.webhook, events[0])).toEqual({ code: 200, status: 'duplicate' });
    await deliverAll(restored.webhook, events.slice(150));
    await restored.settled();

    await expectTruth(await connect(url), simulation);
    expect(await restored.sql(token)).toEqual(issued);
    expect((await restored.sql(feed)).slice(0, changes.length)).toEqual(changes);
    await expect(restored.sql('DELETE FROM paddle.events')).rejects.toThrow('append-only');
  });
});
