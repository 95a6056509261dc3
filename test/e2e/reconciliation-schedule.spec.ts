import { describe, expect, it } from '@jest/globals';
import { createDatabase } from '../support/database.js';
import { update } from '../support/events.js';
import { eventually } from '../support/eventually.js';
import { startLedger } from '../support/ledger.js';
import { startPaddle } from '../support/paddle.js';
import { startPgBouncer } from '../support/servers.js';
import { daysAgo } from '../support/time.js';

const checksOf = (ledger) =>
  ledger.sql('SELECT kind, error, events_listed FROM paddle.checks ORDER BY position');

describe('the reconciliation schedule', () => {
  it.each([
    ['directly', (url) => url],
    ['through PgBouncer', startPgBouncer],
  ])('runs on one of several projectors, connected %s', async (_, reach) => {
    const url = await reach(await createDatabase());
    const { settings } = await startPaddle({ events: [update(daysAgo(1))] });
    const ledger = await startLedger({ url, settings, projectors: 3 });
    await eventually(async () =>
      expect(await checksOf(ledger)).toEqual([{ kind: 'full', error: null, events_listed: 1 }]),
    );
    expect(await ledger.subscription()).toMatchObject({ is_entitled: true });
  });

  it('holds no transaction while it waits for Paddle, and ends with the projector', async () => {
    const { settings, requests } = await startPaddle({}, { fault: () => 'no_answer' });
    const ledger = await startLedger({ settings });
    await eventually(() => expect(requests).toHaveLength(1));
    const [{ started_at }] = await ledger.sql('SELECT started_at FROM paddle.checks');
    const lasting = `SELECT FROM pg_stat_activity
      WHERE datname = current_database() AND xact_start <= $1`;
    await eventually(async () => expect(await ledger.sql(lasting, [started_at])).toEqual([]));

    await ledger.projectors[0].stop();
    expect(await checksOf(ledger)).toMatchObject([{ error: 'The projector was stopped halfway.' }]);
  });

  it('records why Paddle refused, and says so over HTTP', async () => {
    const { settings } = await startPaddle({}, { fault: () => 'invalid_key' });
    const ledger = await startLedger({ settings });
    const expired = expect.stringContaining('has expired');
    await eventually(async () =>
      expect(await checksOf(ledger)).toMatchObject([{ error: expired }]),
    );
    const answer = await ledger.api('POST', 'reconciliations');
    expect(answer).toMatchObject({ code: 502, body: { detail: expired } });
  });
});
