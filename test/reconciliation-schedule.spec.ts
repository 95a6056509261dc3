import { describe, expect, it } from '@jest/globals';
import { beginDueCheck } from '#projector/reconciliation/checks';
import { recordCheck } from './support/checks.js';
import { createDatabase } from './support/database.js';
import { update } from './support/events.js';
import { eventually } from './support/eventually.js';
import { startLedger } from './support/ledger.js';
import { startPaddle } from './support/paddle.js';
import { startPgBouncer } from './support/servers.js';
import { daysAgo, minutesAgo } from './support/time.js';

const checksOf = (ledger) =>
  ledger.sql('SELECT kind, error, events_missed FROM paddle.checks ORDER BY position');

describe('the reconciliation schedule', () => {
  it.each([
    ['directly', (url) => url],
    ['through PgBouncer', startPgBouncer],
  ])('runs on one of several projectors, connected %s', async (_, reach) => {
    const url = await reach(await createDatabase());
    const { settings } = await startPaddle({ events: [update(daysAgo(1))] });
    const ledger = await startLedger({ url, settings, projectors: 3 });
    await eventually(async () =>
      expect(await checksOf(ledger)).toEqual([{ kind: 'full', error: null, events_missed: 1 }]),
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

  it('shows a failed comparison until one passes, whatever the checks of events say', async () => {
    const ledger = await startLedger({ projectors: 0 });
    const status = () => ledger.sql('SELECT is_verified, check_error FROM paddle.status');
    await recordCheck(ledger, { finished_at: minutesAgo(10), error: 'No subscription.read.' });
    await recordCheck(ledger, { kind: 'events' });
    expect(await status()).toEqual([{ is_verified: true, check_error: 'No subscription.read.' }]);
    await recordCheck(ledger);
    expect(await status()).toEqual([{ is_verified: true, check_error: null }]);
  });

  it.each([
    ['a check just finished', 'full', '4 minutes', 'ok', []],
    ['a check finished a while ago', 'full', '6 minutes', 'ok', ['events']],
    ['the last comparison is a day old', 'full', '25 hours', 'ok', ['full']],
    ['a check just failed', 'full', '10 seconds', 'failed', []],
    ['a comparison failed a while ago', 'full', '2 minutes', 'failed', ['events']],
    ['a comparison failed an hour ago', 'full', '61 minutes', 'failed', ['full']],
    ['only an import finished', 'import', '10 seconds', 'ok', ['full']],
    ['a run is alive', 'import', '10 seconds', 'running', []],
    ['a run has died', 'full', '2 minutes', 'running', ['events']],
  ])('begins what is due, once, when %s', async (_, kind, ago, state, expected) => {
    const ledger = await startLedger({ projectors: 0 });
    await ledger.sql(
      `INSERT INTO paddle.checks (kind, started_at, alive_at, finished_at, error)
       SELECT $1, at - interval '10 minutes', at, CASE WHEN $3 <> 'running' THEN at END,
              CASE WHEN $3 = 'failed' THEN 'It failed.' END
       FROM (SELECT now() - $2::interval AS at) moment`,
      [kind, ago, state],
    );
    const begun = await Promise.all([1, 2, 3, 4].map(() => beginDueCheck(ledger.database)));
    expect(begun.flatMap((check) => check?.kind ?? [])).toEqual(expected);
  });
});
