import { describe, expect, it } from '@jest/globals';
import { recordCheck, recordDeliveries } from '../support/checks.js';
import { update } from '../support/events.js';
import { eventually } from '../support/eventually.js';
import { post, startLedger, startTestApp } from '../support/ledger.js';
import { openLedger, SITE_TOKEN } from '../support/open-ledger.js';
import { minutesAgo } from '../support/time.js';

const statusOf = async (ledger) => (await ledger.sql('SELECT * FROM paddle.status'))[0];

/** A ledger whose check has just passed, and whose queue moves only when the test moves it. */
async function verifiedLedger(check = {}) {
  const ledger = await startLedger({ projectors: 0 });
  await recordCheck(ledger, check);
  return ledger;
}

describe('the verdict', () => {
  it('is not moved by refusals alone', async () => {
    const ledger = await verifiedLedger();
    await recordDeliveries(ledger, 'clock_skew', 9, minutesAgo(25 * 60));
    await post(ledger.webhook, update(1), { secret: 'another' });
    await eventually(async () =>
      expect((await statusOf(ledger)).refusals).toEqual({ wrong_secret: 1 }),
    );
    expect(await statusOf(ledger)).toMatchObject({ verdict: 'ok' });
  });
});

describe('status', () => {
  it("is unverified, with the cause, once Paddle's API proves unreachable", async () => {
    const settings = { PADDLE_API_KEY: 'pdl_sdbx_apikey_test' };
    const ledger = await startLedger({ projectors: 0, settings });
    expect(await ledger.cli('reconcile')).toMatchObject({ code: 1 });
    expect(await ledger.cli('status')).toMatchObject({
      code: 3,
      stdout: expect.stringMatching(/The last check against Paddle failed: .*ECONNREFUSED/),
    });
  }, 120_000);

  it('exits 3, 0 and 1, with the same figures over HTTP', async () => {
    const ledger = await startLedger();
    await ledger.deliver(update(1));
    expect(await ledger.cli('status')).toMatchObject({
      code: 3,
      stdout: expect.stringMatching(/^unverified.*PADDLE_API_KEY.*1 applied/s),
    });

    await recordCheck(ledger, { events_listed: 1200, events_missed: 0 });
    expect(await ledger.cli('status')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^ok.*Paddle listed 1,200 events/s),
    });

    await ledger.deliver(update(2, 'active', { prices: ['pri_x'] }));
    const { code, stdout } = await ledger.cli('status', '--json');
    const { verdict, reasons, events } = JSON.parse(stdout);
    expect([code, verdict]).toEqual([1, 'attention']);
    expect(await ledger.api('GET', 'status')).toMatchObject({
      code: 200,
      body: { verdict, reasons, events },
    });
    expect(await ledger.api('GET', 'status', { token: SITE_TOKEN })).toMatchObject({ code: 403 });
  });
});

describe('activity', () => {
  it('fills every hour and day of an empty ledger with zeros', async () => {
    const { body } = await (await startLedger()).api('GET', 'activity');
    const zero = { start: expect.any(String), accepted: 0, duplicate: 0, refused: 0 };
    expect(body.hours).toEqual(Array(24).fill(zero));
    expect(body.days).toEqual(Array(30).fill(zero));
    expect(body).toMatchObject({ last_accepted_at: null, last_refusal: null, by_plan: [] });
  });
});

it('a projector rolls the tallies up, to one row each', async () => {
  const ledger = await openLedger();
  await ledger.deliver(update(1), update(2, 'past_due'), update(3));
  await startTestApp('projector', ledger.variables);
  await eventually(async () =>
    expect(await ledger.sql('SELECT * FROM paddle.tallies ORDER BY kind')).toEqual([
      { kind: 'event_state', label: 'applied', count: 3 },
      { kind: 'plan', label: 'pro', count: 1 },
      { kind: 'status', label: 'active', count: 1 },
    ]),
  );
});
