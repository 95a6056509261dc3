import { expect, it } from '@jest/globals';
import { connect } from './support/database.js';
import { event, permutations, t, update } from './support/events.js';
import { eventually } from './support/eventually.js';
import { post, startLedger } from './support/ledger.js';

/** Delivers a history in every order, each to a subscription of its own, and gives the rows. */
async function inEveryOrder(ledger, history) {
  const rows = [];
  for (const [n, order] of permutations(history).entries()) {
    const id = `sub_${history[0][1]}_${n}`;
    await ledger.deliver(...order.map(([at, status]) => update(at, status, { id })));
    rows.push(await ledger.subscription(id));
  }
  return rows;
}

it('scenario 8: three events end the same in all six orders, and all at once', async () => {
  const ledger = await startLedger();
  const history = [
    [1, 'active'],
    [2, 'past_due'],
    [3, 'canceled'],
  ];
  const rows = await inEveryOrder(ledger, history);
  await Promise.all(history.map(([at, status]) => post(ledger.webhook, update(at, status))));
  await ledger.settled();
  rows.push(await ledger.subscription());

  const alike = rows.map(({ subscription_id, customer_id, last_event_id, ...rest }) => rest);
  expect(alike).toEqual(Array(7).fill(alike[0]));
  expect(alike[0]).toMatchObject({
    status: 'canceled',
    is_entitled: false,
    last_occurred_at: t(3),
  });
});

it('scenario 9: an update is enough, before its creation and its customer', async () => {
  const ledger = await startLedger();
  await ledger.deliver(update(3));
  const alone = await ledger.subscription();
  expect(alone).toMatchObject({ is_entitled: true, plans: ['pro'] });

  await ledger.deliver(
    update(2, 'trialing', { type: 'subscription.created' }),
    event('customer.created', 1, { id: 'ctm_1' }),
  );
  expect(await ledger.subscription()).toEqual({
    ...alone,
    first_occurred_at: t(2),
    items: [{ ...alone.items[0], since: t(2) }],
  });
});

it('scenario 10: a cancellation wins a tie', async () => {
  const rows = await inEveryOrder(await startLedger(), [
    [1, 'active'],
    [1, 'canceled'],
  ]);
  expect(rows.map(({ status }) => status)).toEqual(['canceled', 'canceled']);
});

it('scenario 11: microseconds decide, however they are spelled and whatever the zone', async () => {
  expect(new Date().getTimezoneOffset()).not.toBe(0);
  const ledger = await startLedger();
  const at = (fraction) => `2026-01-01T00:00:00${fraction}Z`;
  for (const [history, status, last] of [
    [
      [
        [at('.123900'), 'canceled'],
        [at('.123100'), 'active'],
      ],
      'canceled',
      at('.123900'),
    ],
    [
      [
        [at('.12'), 'paused'],
        [at('.120001'), 'active'],
      ],
      'active',
      at('.120001'),
    ],
    [
      [
        ['2026-01-01T02:00:00+02:00', 'past_due'],
        [at('.000001'), 'paused'],
      ],
      'paused',
      at('.000001'),
    ],
  ]) {
    const expected = { status, last_occurred_at: last };
    expect(await inEveryOrder(ledger, history)).toMatchObject([expected, expected]);
  }
});

it("scenario 12: a slow commit is not skipped, and the site's long transaction delays nothing", async () => {
  const ledger = await startLedger();
  await ledger.deliver(update(1));
  const [site, slow] = [await connect(ledger.url), await connect(ledger.url)];
  await site('CREATE TABLE orders (subscription_id text REFERENCES paddle.subscriptions)');
  await site("BEGIN; INSERT INTO orders VALUES ('sub_1')");

  const { data, ...envelope } = update(1, 'active', { id: 'sub_slow' });
  const body = Buffer.from(JSON.stringify({ ...envelope, data }));
  await slow('BEGIN');
  await slow("SELECT paddle.append_events('sandbox', 'webhook', $1, $2)", [
    JSON.stringify([{ ...envelope, entity_id: data.id, start: 0, size: body.length }]),
    body,
  ]);

  await ledger.deliver(update(2, 'paused'));
  expect(await ledger.subscription()).toMatchObject({ status: 'paused' });
  await slow('COMMIT');
  await ledger.settled();
  expect(await ledger.subscription('sub_slow')).toMatchObject({ status: 'active' });
});

it('scenario 13: two projectors bring 200 new subscriptions to their newest events', async () => {
  const ledger = await startLedger({ projectors: 2 });
  for (let group = 0; group < 10; group++) {
    const events = Array.from({ length: 60 }, (_, n) =>
      update(n % 3, ['trialing', 'active', 'past_due'][n % 3], {
        id: `sub_${group}_${Math.floor(n / 3)}`,
      }),
    );
    await Promise.all(events.map((one) => ledger.send(one)));
  }
  await ledger.settled();
  expect(
    await ledger.sql(
      'SELECT status, last_occurred_at, count(*) FROM paddle.subscriptions GROUP BY 1, 2',
    ),
  ).toEqual([{ status: 'past_due', last_occurred_at: t(2), count: 200 }]);
});

it('a row that the site has locked delays no other, and catches up when it is free', async () => {
  const ledger = await startLedger();
  await ledger.deliver(update(1));
  const site = await connect(ledger.url);
  await site('BEGIN; SELECT FROM paddle.subscriptions FOR UPDATE');

  const blocked = update(2, 'paused');
  await Promise.all([ledger.send(blocked), ledger.send(update(1, 'active', { id: 'sub_2' }))]);
  await eventually(async () => expect(await ledger.subscription('sub_2')).toBeDefined());
  expect(await ledger.stateOf(blocked)).toBe('pending');

  await site('COMMIT');
  await ledger.settled();
  expect(await ledger.subscription()).toMatchObject({ status: 'paused' });
});

it('makes no subscription of a cancellation that names none', async () => {
  const ledger = await startLedger();
  const nameless = update(1, 'canceled', { data: { id: null } });
  await ledger.deliver(nameless);
  expect(await ledger.sql('SELECT FROM paddle.subscriptions')).toEqual([]);
  expect(await ledger.attention()).toEqual([`failed_event ${nameless.event_id}`]);
});
