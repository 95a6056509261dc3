import { describe, expect, it } from '@jest/globals';
import { ApplyCatalog } from '#projector/catalog/apply-catalog.command';
import { MapPrice } from '#projector/catalog/map-price.command';
import { UnmapPrice } from '#projector/catalog/unmap-price.command';
import { Replay } from '#projector/projection/replay.command';
import { update } from './support/events.js';
import { CALLER, post, startLedger } from './support/ledger.js';

const map = (paddle_id, plan, options = {}) =>
  new MapPrice({ paddle_id, plan, ...options }, CALLER);
const onX = { prices: ['pri_x'] };

describe('an unmapped price', () => {
  it('scenario 19: replaying an old event does not revive a canceled subscription', async () => {
    const ledger = await startLedger();
    const first = update(1, 'active', onX);
    await ledger.deliver(first, update(2, 'canceled', onX));
    expect(await ledger.attention()).toEqual([]);

    await ledger.sql("INSERT INTO paddle.catalog VALUES ('pri_x', 'extra')");
    await ledger.run(new Replay({ event_ids: [first.event_id] }, CALLER));

    expect(await ledger.subscription()).toMatchObject({ status: 'canceled', is_entitled: false });
    expect(await ledger.stateOf(first)).toBe('applied');
  });

  it('scenario 20: holds the old plan until the mapping, and a second replay changes nothing', async () => {
    const ledger = await startLedger();
    const renewal = update(2, 'active', onX);
    await ledger.deliver(update(1), renewal);
    expect(await ledger.subscription()).toMatchObject({ plans: [], held_plans: ['pro'] });
    expect(await ledger.sql('SELECT * FROM paddle.customer_access')).toEqual([
      { customer_id: 'ctm_1', is_entitled: true, plans: ['pro'] },
    ]);
    expect(await ledger.stateOf(renewal)).toBe('unmapped');
    expect(await ledger.attention()).toEqual(['unmapped_price pri_x']);

    await ledger.sql("INSERT INTO paddle.catalog VALUES ('pri_x', 'extra')");
    expect(await ledger.subscription()).toMatchObject({ plans: [] });
    await ledger.run(new Replay({ unmapped: true }, CALLER));
    expect(await ledger.subscription()).toMatchObject({ plans: ['extra'], held_plans: [] });
    expect(await ledger.attention()).toEqual([]);

    const versions = () => ledger.sql('SELECT xmin::text FROM paddle.subscriptions');
    const before = await versions();
    const again = await ledger.run(new Replay({ event_ids: [renewal.event_id] }, CALLER));
    expect(again).toEqual({ events: 2, states: { applied: 2 }, shifts: [], set_aside: [] });
    expect(await versions()).toEqual(before);
  });

  it('scenario 21: every item counts, in any order, and a removed one is gone', async () => {
    const ledger = await startLedger({ catalog: { pri_p: 'pro', pri_p2: 'addon' } });
    const after = async (at, prices) => {
      await ledger.deliver(update(at, 'active', { prices }));
      const items = await ledger.sql('SELECT price_id FROM paddle.subscription_items ORDER BY 1');
      const { plans, held_plans } = await ledger.subscription();
      return [items.map((item) => item.price_id), plans, held_plans];
    };
    expect(await after(1, ['pri_x', 'pri_p'])).toEqual([['pri_p', 'pri_x'], ['pro'], []]);
    expect(await after(2, ['pri_p', 'pri_x'])).toEqual([['pri_p', 'pri_x'], ['pro'], []]);
    expect(await after(3, ['pri_p', 'pri_p2'])).toEqual([
      ['pri_p', 'pri_p2'],
      ['addon', 'pro'],
      [],
    ]);
    expect(await after(4, ['pri_p2'])).toEqual([['pri_p2'], ['addon'], []]);
  });

  it('scenario 22: none stays unmapped when the mapping lands amid its events', async () => {
    const ledger = await startLedger({ projectors: 2 });
    let mapping;
    const sender = async (lane) => {
      for (let n = 0; n < 30; n++) {
        if (lane === 0 && n === 10) mapping = ledger.run(map('pri_x', 'extra'));
        await post(ledger.webhook, update(1, 'active', { ...onX, id: `sub_${lane}_${n}` }));
      }
    };
    await Promise.all(Array.from({ length: 10 }, (_, lane) => sender(lane)));
    await mapping;
    await ledger.settled();
    expect(await ledger.sql('SELECT state, count(*) FROM paddle.event_states GROUP BY 1')).toEqual([
      { state: 'applied', count: 300 },
    ]);
  });
});

describe('the guard', () => {
  it('refuses to take a plan from a payer, says who would lose what, and yields to force', async () => {
    const ledger = await startLedger();
    await ledger.deliver(update(1), update(1, 'canceled', { id: 'sub_2' }));
    const losers = { shifts: [{ subscription_id: 'sub_1', taken_plans: ['pro'] }] };

    for (const edit of [
      map('pri_p', 'basic'),
      new UnmapPrice({ paddle_id: 'pri_p' }, CALLER),
      new ApplyCatalog({ plans: {} }, {}, CALLER),
    ]) {
      await expect(ledger.run(edit)).rejects.toMatchObject({ report: losers });
    }
    const preview = await ledger.run(map('pri_p', 'basic', { dry_run: true }));
    expect(preview).toMatchObject({ ...losers, needs_force: true });
    expect(await ledger.subscription()).toMatchObject({ plans: ['pro'] });
    expect(await ledger.sql('SELECT FROM paddle.admin_actions')).toEqual([]);

    await ledger.run(map('pri_p', 'basic', { force: true }));
    expect(await ledger.subscription()).toMatchObject({ plans: ['basic'] });
    expect(await ledger.sql('SELECT action FROM paddle.admin_actions')).toEqual([
      { action: 'catalog' },
    ]);
  });

  it('needs force to leave a plan only held, as the next edit could drop it', async () => {
    const ledger = await startLedger({ catalog: { pri_p: 'pro', pri_q: 'pro' } });
    await ledger.deliver(update(1), update(2, 'active', { prices: ['pri_q'] }));

    expect(await ledger.cli('catalog', 'unmap', 'pri_q')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('Keeps pro only as a held plan'),
      stderr: expect.stringContaining('(1), or leave it only held'),
    });
    expect(await ledger.subscription()).toMatchObject({ plans: ['pro'], held_plans: [] });

    const { stdout } = await ledger.cli('catalog', 'unmap', 'pri_q', '--force', '--json');
    expect(JSON.parse(stdout).shifts).toMatchObject([{ lost_plans: [], taken_plans: ['pro'] }]);
    expect(await ledger.subscription()).toMatchObject({ plans: [], held_plans: ['pro'] });
  });

  it('lets a held plan go without force', async () => {
    const ledger = await startLedger();
    await ledger.deliver(update(1), update(2, 'active', onX));
    const { shifts } = await ledger.run(map('pro_x', 'extra'));
    expect(shifts).toMatchObject([
      { gained_plans: ['extra'], lost_plans: ['pro'], taken_plans: [] },
    ]);
  });

  it('cannot be skipped with SQL', async () => {
    const ledger = await startLedger({ catalog: { pro_p: 'pro' } });
    await ledger.deliver(update(1));
    for (const statement of [
      "UPDATE paddle.catalog SET plan = 'basic'",
      'DELETE FROM paddle.catalog',
      'TRUNCATE paddle.catalog',
      "INSERT INTO paddle.catalog VALUES ('pri_p', 'basic')",
    ]) {
      await expect(ledger.sql(statement)).rejects.toThrow('could take a plan');
    }
  });

  it('keeps both of two edits made at once', async () => {
    const ledger = await startLedger({ catalog: {} });
    await Promise.all([ledger.run(map('pri_a', 'a')), ledger.run(map('pri_b', 'b'))]);
    expect(await ledger.sql('SELECT plan FROM paddle.catalog ORDER BY 1')).toEqual([
      { plan: 'a' },
      { plan: 'b' },
    ]);
  });
});
