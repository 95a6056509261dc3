import { describe, expect, it } from '@jest/globals';
import { refoldQueued } from '#projector/engine/refold-queued';
import { changesOf } from '../support/accounts.js';
import { update } from '../support/events.js';
import { openLedger } from '../support/open-ledger.js';
import { lockRow, refuseChangesOf } from '../support/set-aside.js';

describe('a subscription that cannot be stored', () => {
  it('delays no other, whether its change is refused or its row is locked', async () => {
    const ledger = await openLedger();
    const all = (at, status) => [1, 2, 3, 4].map((n) => update(at, status, { id: `sub_${n}` }));
    await ledger.send(...all(1, 'active'));
    await refoldQueued(ledger.engine, 'live');
    await refuseChangesOf(ledger, 'sub_2');
    await lockRow(ledger, 'sub_3');

    const pauses = all(2, 'paused');
    await ledger.send(...pauses);
    await refoldQueued(ledger.engine, 'live');

    const states = await Promise.all(pauses.map(ledger.stateOf));
    expect(states).toEqual(['applied', 'failed', 'pending', 'applied']);
    const changed = (await changesOf(ledger)).slice(4).map((row) => row.subscription_id);
    expect(changed).toEqual(['sub_1', 'sub_4']);
  });
});

it.each([
  ...['55000', '57014', '53100', '08006', '40001', '55P03', '25006'].map(
    (code) => `RAISE SQLSTATE '${code}'`,
  ),
  "PERFORM currval('untouched')",
])("scenario 54: a site's trigger that does %s fails one event, and 30 apply", async (failure) => {
  const ledger = await openLedger();
  await ledger.sql(`
    CREATE SEQUENCE untouched;
    CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN ${failure}; END $$;
    CREATE TRIGGER fail BEFORE INSERT ON paddle.subscriptions
    FOR EACH ROW WHEN (NEW.subscription_id = 'sub_0') EXECUTE FUNCTION fail()`);
  await ledger.send(
    ...Array.from({ length: 31 }, (_, n) => update(1, 'active', { id: `sub_${n}` })),
  );
  await ledger.settled();
  expect(
    await ledger.sql('SELECT state, count(*) FROM paddle.event_states GROUP BY 1 ORDER BY 1'),
  ).toEqual([
    { state: 'applied', count: 30 },
    { state: 'failed', count: 1 },
  ]);
});
