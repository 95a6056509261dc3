import { connect } from './database.js';

/** Adds a trigger of the site's that refuses this subscription's rows in the change feed. */
export const refuseChangesOf = (ledger, id) =>
  ledger.sql(`
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'Not now'; END $$;
    CREATE TRIGGER refuse BEFORE INSERT ON paddle.changes
    FOR EACH ROW WHEN (NEW.subscription_id = '${id}') EXECUTE FUNCTION refuse()`);

/** Locks a subscription's row as the site might. Gives the function that lets go. */
export async function lockRow(ledger, id) {
  const site = await connect(ledger.url);
  await site('BEGIN');
  await site('SELECT FROM paddle.subscriptions WHERE subscription_id = $1 FOR UPDATE', [id]);
  return () => site('ROLLBACK');
}
