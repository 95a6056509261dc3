import { describe, expect, it } from '@jest/globals';
import { Webhooks } from '@paddle/paddle-node-sdk';
import { FULL_CATALOG } from './prices.js';
import { Simulation } from './simulation.js';

const options = { subscriptions: 150, endsAt: Date.parse('2026-06-01T00:00:00Z') };
const simulation = new Simulation({ ...options, mix: 'everything' });
const small = new Simulation({ ...options, subscriptions: 40, periods: 3, mix: 'everything' });
const events = [...simulation.events()];
const ids = (some) => [...some].map((event) => event.event_id);

describe('a simulation', () => {
  it('follows from its seed', () => {
    const statuses = (seed) =>
      [...new Simulation({ ...options, seed }).truth()].map((r) => r.status);
    expect(statuses(7)).toEqual(statuses(7));
    expect(statuses(7)).not.toEqual(statuses(8));
  });

  it('makes one subscription event a period', () => {
    expect(new Set(ids(new Simulation({ ...options, periods: 5 }).events())).size).toBe(750);
  });

  it('gives ids that sort by time, and resumes after any of them in both directions', () => {
    const times = events.map((event) => event.occurred_at);
    const after = events[1001].event_id;
    expect(times).toEqual(times.toSorted());
    expect(ids(events)).toEqual(ids(events).sort());
    expect(ids(simulation.events({ after }))).toEqual(ids(events.slice(1002)));
    expect(ids(simulation.events({ after, descending: true }))).toEqual(
      ids(events.slice(0, 1001)).reverse(),
    );
  });

  it("tells every kind of story, in events that Paddle's SDK reads", () => {
    const truth = [...simulation.truth()];
    const read = events.map((event) => Webhooks.fromJson(event).data.id);
    expect(new Set(truth.map((row) => row.status)).size).toBe(5);
    expect(truth.some((row) => row.scheduled_change_action === 'cancel')).toBe(true);
    expect(truth.some((row) => row.held_plans.length > 0)).toBe(true);
    expect(read).toEqual(events.map((event) => event.data.id));
  });

  it('holds no plan once every price is mapped', () => {
    expect([...simulation.truth(FULL_CATALOG)].flatMap((row) => row.held_plans)).toEqual([]);
  });

  it.each(['subscriptions', 'transactions', 'adjustments', 'customers'])(
    'lists %s by id, and resumes after any of them in both directions',
    (list) => {
      const listed = (cursor) => [...small[list](cursor)].map((entity) => entity.id);
      const all = listed();
      expect(all.length).toBeGreaterThan(10);
      expect(all).toEqual([...new Set(all)].sort());
      expect(listed({ after: all[7] })).toEqual(all.slice(8));
      expect(listed({ after: all[7], descending: true })).toEqual(all.slice(0, 7).reverse());
    },
  );

  it('lists each subscription as its last event left it', () => {
    const last = new Map(events.map((event) => [event.data.id, event.data]));
    const listed = [...simulation.subscriptions()];
    expect(listed).toHaveLength(150);
    expect(listed).toEqual(listed.map((entity) => last.get(entity.id)));
  });

  it('leaves out exactly the events that are too old', () => {
    const since = events.at(-50).occurred_at;
    expect(ids(simulation.events({ since: Date.parse(since) }))).toEqual(
      ids(events.filter((event) => event.occurred_at >= since)),
    );
  });

  it('keeps ids in the order of time however crowded it is', () => {
    const times = [];
    for (const event of new Simulation({ subscriptions: 1e6, mix: 'everything' }).events()) {
      if (times.push(event.occurred_at) === 300) break;
    }
    expect(times).toEqual(times.toSorted());
  });

  it('passes tokens through checkout', () => {
    const tokenFor = (number) => (number === 1 ? 'token' : undefined);
    const listed = [...new Simulation({ subscriptions: 2, tokenFor }).subscriptions()];
    expect(listed.map((entity) => entity.custom_data)).toEqual([null, { ledger_token: 'token' }]);
  });

  it('makes only what is asked for', () => {
    const [newest] = new Simulation({ subscriptions: 1e9 }).events({ descending: true });
    expect(newest.data.id).toMatch(/0999999999$/);
    const expired = { descending: true, since: Date.now() };
    expect([...new Simulation({ subscriptions: 1e9 }).events(expired)]).toEqual([]);
  });
});
