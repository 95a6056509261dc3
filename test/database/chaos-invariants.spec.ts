import { describe, expect, it } from '@jest/globals';
import { Follower } from '../../chaos/follower.js';
import { Payers } from '../../chaos/payers.js';
import { Verdicts } from '../../chaos/verdicts.js';
import { isEntitled, paidWith, tokenFor } from '../support/accounts.js';
import { apply } from '../support/catalog.js';
import { update } from '../support/events.js';
import { openLedger } from '../support/open-ledger.js';

const answering = (answer) => ({ call: async () => answer() });
const scoresOf = (...invariants) =>
  invariants.map(({ checks, violations }) => [checks, violations]);

describe("the fault run's watch on payers", () => {
  async function watchedPayer() {
    const ledger = await openLedger({ catalog: { pri_listing: 'listing' } });
    const token = await tokenFor(ledger, 'acme');
    const payers = new Payers(
      ledger.database,
      new Map([[token, { account_id: 'acme', resource: null }]]),
    );
    const follower = new Follower(ledger.database, (change) => payers.follow(change));
    const api = answering(async () => ({
      is_entitled: await isEntitled(ledger, 'acme', 'listing'),
    }));
    const look = async () => {
      await payers.askDatabase();
      await payers.askApi(api);
      await follower.catchUp();
      return scoresOf(...payers.invariants).flat();
    };
    const pay = async (at, status) => {
      const event = paidWith(token, at, status, { prices: ['pri_listing'] });
      payers.expect(event);
      await look();
      await ledger.deliver(event);
    };
    await pay(1, 'active');
    expect(await look()).toEqual([1, 0, 1, 0, 1, 0]);
    return { ledger, look, pay };
  }

  it('fails in all three ways when a payer loses the plan', async () => {
    const { ledger, look } = await watchedPayer();
    await ledger.run(apply({ plans: { other: { prices: ['pri_listing'] } } }, { force: true }));
    expect(await look()).toEqual([2, 1, 2, 1, 2, 1]);
  });

  it('lets go of one who cancels, though an older event follows', async () => {
    const { look, pay } = await watchedPayer();
    await pay(3, 'canceled');
    await pay(2, 'active');
    expect(await look()).toEqual([1, 0, 1, 0, 1, 0]);
  });
});

describe("the fault run's watch on the verdict", () => {
  it('fails when overdue work goes unnamed', async () => {
    const ledger = await openLedger();
    const verdicts = new Verdicts(ledger.database);
    const event = update(1);
    await ledger.send(event);
    await ledger.sql("UPDATE paddle.queue SET queued_at = queued_at - interval '3 seconds'");
    verdicts.acknowledged(event.event_id, performance.now() - 3000);

    await verdicts.look();
    expect(scoresOf(verdicts.stalled)).toEqual([[1, 1]]);
    await verdicts.shortenAllowance();
    await verdicts.look();
    expect(scoresOf(verdicts.stalled)).toEqual([[2, 1]]);
    await ledger.sql('DELETE FROM paddle.queue');
    await verdicts.look();
    expect(scoresOf(verdicts.stalled)).toEqual([[3, 2]]);
  });

  it('fails when a failed event or a full disk goes unnamed', async () => {
    const ledger = await openLedger();
    const verdicts = new Verdicts(ledger.database);
    await ledger.sql('ALTER TABLE paddle.subscriptions ADD CHECK (false)');
    await ledger.deliver(update(1));
    await verdicts.look();
    await ledger.sql('DELETE FROM paddle.flags');
    await verdicts.look();

    const api = answering(async () => (await ledger.sql('SELECT * FROM paddle.status'))[0]);
    await verdicts.expectFinding(['disk_full'], api);
    await ledger.sql('UPDATE paddle.disk SET is_full = true');
    await verdicts.expectFinding(['disk_full'], api);
    expect(scoresOf(verdicts.failed, verdicts.unwritable)).toEqual([
      [2, 1],
      [2, 1],
    ]);
  });
});
