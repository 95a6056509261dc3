import { SqlMigration } from './sql-migration.js';

// Purchases are tallied as migration 7 tallies subscriptions. That one is released, and exports nothing.
const purchases = (rows: string, count: 1 | -1): string => `
      SELECT 'purchased_plan' AS kind, plan AS label, ${count} AS count FROM ${rows} WHERE NOT is_refunded`;

const tally = (...parts: string[]): string => `
    INSERT INTO paddle.tallies
    SELECT kind, label, sum(count) FROM (${parts.join('\n      UNION ALL')}
    ) counted
    WHERE label IS NOT NULL GROUP BY kind, label HAVING sum(count) <> 0;`;

/** The prices that these rows of a table have, in the columns of `price_sightings`. */
const PRICES_IN = {
  subscriptions: (rows: string): string => `
    SELECT item ->> 'price_id', item ->> 'product_id', subscription_id, (last_occurred_at AT TIME ZONE 'UTC')::date
    FROM ${rows}, jsonb_path_query(items, '$[*]') AS item`,
  purchases: (rows: string): string => `
    SELECT price_id, product_id, transaction_id, (purchased_at AT TIME ZONE 'UTC')::date FROM ${rows}`,
};

const sight = (prices: string): string => `
  INSERT INTO paddle.price_sightings
  SELECT * FROM (
    SELECT DISTINCT ON (price_id) * FROM (${prices}
    ) AS seen (price_id, product_id, entity_id, seen_on)
    WHERE price_id IS NOT NULL ORDER BY price_id, seen_on DESC
  ) newest
  WHERE seen_on > coalesce(
    (SELECT max(seen_on) FROM paddle.price_sightings s WHERE s.price_id = newest.price_id), '-infinity');`;

const sightings = (table: keyof typeof PRICES_IN): string => `
CREATE FUNCTION paddle.sight_${table}() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT EXISTS (SELECT FROM added) THEN RETURN NULL; END IF;${sight(PRICES_IN[table]('added'))}
  RETURN NULL;
END $$;
CREATE TRIGGER sight_insert AFTER INSERT ON paddle.${table} REFERENCING NEW TABLE AS added
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.sight_${table}();
CREATE TRIGGER sight_update AFTER UPDATE ON paddle.${table} REFERENCING NEW TABLE AS added
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.sight_${table}();
${sight(PRICES_IN[table](`paddle.${table}`))}`;

/** Where each price is described, and how often each plan was bought. */
export class CatalogUse1798761600018 extends SqlMigration {
  protected readonly sql = /* sql */ `
-- Whose events describe a price, about once for each day that it was seen on. The names stay in
-- the log, where erasure reaches them. With no key, no writer waits for another.
CREATE TABLE paddle.price_sightings (
  price_id   text NOT NULL,
  product_id text,
  entity_id  text COLLATE "C" NOT NULL,
  seen_on    date NOT NULL
);
ALTER TABLE paddle.price_sightings REPLICA IDENTITY FULL;
CREATE INDEX price_sightings_by_price ON paddle.price_sightings (price_id, seen_on);
CREATE INDEX price_sightings_by_product ON paddle.price_sightings (product_id, seen_on);
${sightings('subscriptions')}
${sightings('purchases')}

-- 'purchased_plan' counts the purchases that are not refunded.
CREATE FUNCTION paddle.tally_purchases() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF TG_OP = 'INSERT' THEN
    IF NOT EXISTS (SELECT FROM added) THEN RETURN NULL; END IF;${tally(purchases('added', 1))}
  ELSIF TG_OP = 'TRUNCATE' THEN
    PERFORM paddle.recount();
  ELSIF NOT EXISTS (SELECT FROM removed) THEN
    RETURN NULL;
  ELSIF TG_OP = 'UPDATE' THEN${tally(purchases('added', 1), purchases('removed', -1))}
  ELSE${tally(purchases('removed', -1))}
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER tally_insert AFTER INSERT ON paddle.purchases REFERENCING NEW TABLE AS added
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_purchases();
CREATE TRIGGER tally_update AFTER UPDATE ON paddle.purchases
  REFERENCING OLD TABLE AS removed NEW TABLE AS added
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_purchases();
CREATE TRIGGER tally_delete AFTER DELETE ON paddle.purchases REFERENCING OLD TABLE AS removed
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_purchases();
CREATE TRIGGER tally_truncate AFTER TRUNCATE ON paddle.purchases
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_purchases();
${tally(purchases('paddle.purchases', 1))}

-- As before, with the purchases.
CREATE OR REPLACE FUNCTION paddle.recount() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  -- Two at once would each make the same correction.
  LOCK paddle.tallies IN SHARE UPDATE EXCLUSIVE MODE;${tally(
    purchases('paddle.purchases', 1),
    `
      SELECT 'event_state', state, 1 FROM paddle.outcomes
      UNION ALL
      SELECT 'status', status, 1 FROM paddle.subscriptions
      UNION ALL
      SELECT 'plan', unnest(plans || held_plans), 1 FROM paddle.subscriptions WHERE is_entitled
      UNION ALL
      SELECT kind, label, -count FROM paddle.tallies`,
  )}
END $$;
`;
}
