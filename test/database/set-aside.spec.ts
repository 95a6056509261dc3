import { describe, expect, it } from '@jest/globals';
import { refoldQueued } from '#projector/engine/refold-queued';
import { changesOf } from '../support/accounts.js';
import { connect } from '../support/database.js';
import { update } from '../support/events.js';
import { openLedger } from '../support/open-ledger.js';

const refuseChangesOf = (ledger, id) =>
  ledger.sql(`
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'Not now'; END $$;
    CREATE TRIGGER refuse BEFORE INSERT ON paddle.changes
    FOR EACH ROW WHEN (NEW.subscription_id = '${id}') EXECUTE FUNCTION refuse()`);

async function lockRow(ledger, id) {
  const site = await connect(ledger.url);
  await site('BEGIN');
  await site('SELECT FROM paddle.subscriptions WHERE subscription_id = $1 FOR UPDATE', [id]);
  return () => site('ROLLBACK');
}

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
