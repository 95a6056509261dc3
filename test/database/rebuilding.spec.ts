import { describe, expect, it } from '@jest/globals';
import { Reproject } from '#projector/features/replay/reproject.command';
import { changesOf, paidWith, tokenFor } from '../support/accounts.js';
import { update } from '../support/events.js';
import { CALLER, openLedger } from '../support/open-ledger.js';
import { projectionOf } from '../support/projection.js';

const reproject = (dry_run = false) => new Reproject({ dry_run }, CALLER);

describe('scenario 23: a reprojection', () => {
  it('of an empty log does nothing', async () => {
    const ledger = await openLedger();
    expect(await ledger.run(reproject())).toMatchObject({ events: 0, differing: [], shifts: [] });
  });
});

describe('a reprojection', () => {
  it.each(['subscription_id', 'customer_id'])("mends an outcome's wrong %s", async (column) => {
    const ledger = await openLedger();
    await ledger.deliver(update(1));
    const live = await projectionOf(ledger);
    await ledger.sql(`UPDATE paddle.outcomes SET ${column} = 'wrong'`);
    expect(await ledger.run(reproject())).toMatchObject({ differing: ['sub_1'] });
    expect(await projectionOf(ledger)).toEqual(live);
  });
});

describe('scenario 51: a dry run names the account after an edit by hand', () => {
  it.each([
    [
      'DELETE FROM paddle.account_plans',
      { account_id: 'acme', access: 'gained', gained_plans: ['pro'] },
    ],
    [
      'UPDATE paddle.account_plans SET quantity = 9',
      { account_id: 'acme', quantities: [{ from: 9, to: 1 }] },
    ],
    [
      "UPDATE paddle.account_plans SET account_id = 'thief'",
      { account_id: 'acme', moved_from: { account_id: 'thief' } },
    ],
    [
      "INSERT INTO paddle.account_plans VALUES ('sub_1', 'gold', 'acme', NULL, 1)",
      { account_id: 'acme', lost_plans: ['gold'] },
    ],
    [
      "INSERT INTO paddle.account_plans VALUES ('sub_9', 'pro', 'thief', NULL, 1)",
      { account_id: 'thief', access: 'lost' },
    ],
    [
      'DELETE FROM paddle.subscriptions',
      { account_id: 'acme', customer_id: 'ctm_1', access: 'gained' },
    ],
    [
      "UPDATE paddle.subscriptions SET held_plans = '{gold}'",
      { account_id: 'acme', lost_plans: ['gold'] },
    ],
    [
      `UPDATE paddle.subscriptions SET quantities = '{"pro": 1, "gold": 1}'`,
      { account_id: 'acme', lost_plans: ['gold'] },
    ],
  ])('%s', async (edit, diff) => {
    const ledger = await openLedger();
    await ledger.deliver(paidWith(await tokenFor(ledger, 'acme'), 1));
    const live = await projectionOf(ledger);
    await ledger.sql(edit);
    expect((await ledger.run(reproject(true))).shifts).toMatchObject([diff]);
    expect((await ledger.run(reproject())).shifts).toMatchObject([diff]);
    expect(await projectionOf(ledger)).toEqual(live);
    expect(await changesOf(ledger)).toHaveLength(2);
  });
});
