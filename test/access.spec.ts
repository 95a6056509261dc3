import { expect, it } from '@jest/globals';
import { Replay } from '#projector/projection/replay.command';
import { event, t, update } from './support/events.js';
import { CALLER, startLedger, startTestApp } from './support/ledger.js';

it('scenario 14: a cancellation ends access and clears the old dates', async () => {
  const ledger = await startLedger();
  await ledger.deliver(update(1));
  expect((await ledger.subscription()).next_billed_at).not.toBeNull();
  await ledger.deliver(update(2, 'canceled'));
  expect(await ledger.subscription()).toMatchObject({
    is_entitled: false,
    current_period_start: null,
    current_period_end: null,
    next_billed_at: null,
    canceled_at: t(2),
  });
});

it('scenario 15: a scheduled cancellation takes nothing, even once its date has passed', async () => {
  const ledger = await startLedger();
  await ledger.deliver(
    update(1, 'active', { scheduledChange: { action: 'cancel', effectiveAt: t(9) } }),
  );
  expect(await ledger.subscription()).toMatchObject({
    is_entitled: true,
    scheduled_change_action: 'cancel',
    scheduled_change_at: t(9),
  });
  await ledger.deliver(update(2));
  expect(await ledger.subscription()).toMatchObject({
    is_entitled: true,
    scheduled_change_action: null,
    scheduled_change_at: null,
  });
});

it('scenario 16: a customer has access while any subscription does', async () => {
  const ledger = await startLedger({ projectors: 2 });
  const of = (customerId, id, at, status) => update(at, status, { id, customerId });
  await ledger.deliver(
    ...['sub_a', 'sub_b'].map((id) => of('ctm_one', id, 1, 'active')),
    ...['sub_c', 'sub_d'].map((id) => of('ctm_both', id, 1, 'active')),
    of('ctm_one', 'sub_a', 2, 'canceled'),
  );
  await Promise.all(
    ['sub_c', 'sub_d'].map((id) => ledger.deliver(of('ctm_both', id, 2, 'canceled'))),
  );
  expect(await ledger.sql('SELECT * FROM paddle.customer_access ORDER BY 1')).toEqual([
    { customer_id: 'ctm_both', is_entitled: false, plans: [] },
    { customer_id: 'ctm_one', is_entitled: true, plans: ['pro'] },
  ]);
});

it('scenario 17: news from Paddle is ignored, applied or flagged, and stops nothing', async () => {
  const ledger = await startLedger();
  const events = [
    event('hoverboard.launched', 1, { id: 'hov_1' }),
    { ...update(2, 'active', { data: { mood: 'fine' } }), region: 'eu' },
    update(3, 'hibernating'),
    update(4, 'past_due'),
  ];
  await ledger.deliver(...events.slice(0, 3));
  expect(await ledger.subscription()).toMatchObject({ status: 'active', last_occurred_at: t(2) });
  expect(await ledger.sql('SELECT kind, subject, detail FROM paddle.attention')).toEqual([
    {
      kind: 'failed_event',
      subject: events[2].event_id,
      detail: expect.stringContaining('"hibernating"'),
    },
  ]);

  await ledger.deliver(events[3]);
  expect(await Promise.all(events.map(ledger.stateOf))).toEqual([
    'ignored',
    'applied',
    'failed',
    'applied',
  ]);
  expect(await ledger.attention()).toEqual([]);
});

it.each([
  ['sandbox', 'active'],
  ['production', undefined],
])(
  'scenario 18: in %s a simulated event never touches a real subscription',
  async (environment, alone) => {
    const ledger = await startLedger({ settings: { PADDLE_ENVIRONMENT: environment } });
    const simulated = update(2, 'canceled', { eventId: 'ntfsimevt_1' });
    await ledger.deliver(
      simulated,
      update(1),
      update(1, 'active', { id: 'sub_2', eventId: 'ntfsimevt_2' }),
    );

    expect(await ledger.stateOf(simulated)).toBe('ignored');
    expect(await ledger.subscription()).toMatchObject({ status: 'active' });
    expect((await ledger.subscription('sub_2'))?.status).toBe(alone);
  },
);

it('a result that the database refuses is flagged, spares its batch, and can be replayed', async () => {
  const ledger = await startLedger({ projectors: 0 });
  await ledger.sql(
    "ALTER TABLE paddle.subscriptions ADD CONSTRAINT picky CHECK (subscription_id <> 'sub_3')",
  );
  const events = Array.from({ length: 8 }, (_, n) => update(1, 'active', { id: `sub_${n}` }));
  await ledger.send(...events);
  expect(await ledger.stateOf(events[0])).toBe('pending');

  await startTestApp('projector', ledger.variables);
  await ledger.settled();
  expect(await ledger.sql('SELECT FROM paddle.changes')).toHaveLength(7);
  expect(await ledger.attention()).toEqual([`failed_event ${events[3].event_id}`]);

  await ledger.sql('ALTER TABLE paddle.subscriptions DROP CONSTRAINT picky');
  await ledger.run(new Replay({ failed: true }, CALLER));
  expect(await ledger.subscription('sub_3')).toMatchObject({ is_entitled: true });
  expect(await ledger.attention()).toEqual([]);
});
