import { describe, expect, it } from '@jest/globals';
import { Webhooks } from '@paddle/paddle-node-sdk';
import { FULL_CATALOG } from './prices.js';
import { Simulation } from './simulation.js';

const options = { subscriptions: 400, endsAt: Date.parse('2026-06-01T00:00:00Z') };
const simulation = new Simulation({ ...options, mix: 'everything' });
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
    expect(new Set(ids(new Simulation({ ...options, periods: 5 }).events())).size).toBe(2000);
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
    const actions = events.map((event) => Webhooks.fromJson(event).data.action);
    expect(new Set(truth.map((row) => row.status)).size).toBe(5);
    expect(truth.some((row) => row.scheduled_change_action === 'cancel')).toBe(true);
    expect(truth.some((row) => row.held_plans.length > 0)).toBe(true);
    expect(new Set(actions)).toEqual(new Set([undefined, 'refund', 'chargeback']));
  });

  it('holds no plan once every price is mapped', () => {
    expect([...simulation.truth(FULL_CATALOG)].flatMap((row) => row.held_plans)).toEqual([]);
  });

  it('lists each subscription as its last event left it', () => {
    const last = new Map(events.map((event) => [event.data.id, event.data]));
    const listed = [...simulation.subscriptions()];
    expect(listed).toHaveLength(400);
    expect(listed).toEqual(listed.map((entity) => last.get(entity.id)));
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
