import { describe, expect, it } from '@jest/globals';
import { Reproject } from '#projector/features/replay/reproject.command';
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
