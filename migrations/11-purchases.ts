import { SqlMigration } from './sql-migration.js';

/** What the site reads of a subscription's item. */
export const ITEM_COLUMNS = `price_id text, product_id text, quantity integer, plan text,
  product_name text, price_name text, list_amount bigint, list_currency_code text`;

/** Payments, purchases and customers, and a catalog with tiers. */
export class Purchases1798761600011 extends SqlMigration {
  protected readonly sql = /* sql */ `
-- The columns that a site joins on keep the database's own collation, as the site's do.
CREATE TABLE paddle.transactions (
  transaction_id      text PRIMARY KEY,
  customer_id         text NOT NULL,
  subscription_id     text,
  account_id          text,
  resource            text,
  status              text NOT NULL,
  origin              text,
  invoice_number      text,
  currency_code       text,
  total               bigint,
  refunded            bigint NOT NULL,
  billed_at           timestamptz,
  paid_at             timestamptz,
  is_one_time         boolean NOT NULL,
  awaits_subscription boolean NOT NULL
);
CREATE INDEX transactions_by_customer ON paddle.transactions (customer_id);
CREATE INDEX transactions_by_subscription ON paddle.transactions (subscription_id) WHERE subscription_id IS NOT NULL;
CREATE INDEX transactions_by_account ON paddle.transactions (account_id) WHERE account_id IS NOT NULL;
CREATE INDEX transactions_by_time ON paddle.transactions (coalesce(billed_at, paid_at, '-infinity'), transaction_id);
CREATE INDEX transactions_awaiting ON paddle.transactions (paid_at) WHERE awaits_subscription;

CREATE TABLE paddle.purchases (
  transaction_id text,
  price_id       text,
  product_id     text,
  plan           text,
  quantity       integer NOT NULL,
  customer_id    text NOT NULL,
  account_id     text,
  resource       text,
  purchased_at   timestamptz NOT NULL,
  is_refunded    boolean NOT NULL,
  is_ignored     boolean NOT NULL,
  quantities     jsonb NOT NULL,
  line_ids       text[] NOT NULL,
  PRIMARY KEY (transaction_id, price_id)
);
CREATE INDEX purchases_by_customer ON paddle.purchases (customer_id, transaction_id, price_id);
CREATE INDEX purchases_by_account ON paddle.purchases (account_id) WHERE account_id IS NOT NULL;
CREATE INDEX purchases_by_time ON paddle.purchases (purchased_at, transaction_id, price_id);
CREATE INDEX purchases_unmapped ON paddle.purchases (price_id) WHERE plan IS NULL AND NOT is_ignored AND NOT is_refunded;
CREATE INDEX purchases_unlinked ON paddle.purchases (transaction_id) WHERE account_id IS NULL AND quantities <> '{}';

CREATE TABLE paddle.customers (customer_id text PRIMARY KEY, email text, name text, status text);

ALTER TABLE paddle.adjustments ADD is_tax_only boolean NOT NULL DEFAULT false, ADD line_ids text[];
ALTER TABLE paddle.changes ADD transaction_id text, ADD price_id text,
  ADD scheduled_change_action text, ADD scheduled_change_at timestamptz;
ALTER TABLE paddle.subscriptions
  ADD started_at timestamptz, ADD trial_ends_at timestamptz, ADD currency_code text,
  ADD billing_interval text, ADD billing_frequency integer,
  ADD past_due_since timestamptz, ADD is_ignored boolean NOT NULL DEFAULT false,
  ADD has_had_trial boolean NOT NULL DEFAULT false;

CREATE OR REPLACE VIEW paddle.subscription_items AS
SELECT s.subscription_id, i.*
FROM paddle.subscriptions s,
     jsonb_to_recordset(s.items) AS i(${ITEM_COLUMNS});

-- An ignored item has no "plan" at all.
CREATE OR REPLACE VIEW paddle.unmapped_items AS
SELECT s.subscription_id, s.status, s.last_occurred_at, i.price_id, i.product_id, i.since, i.holds
FROM paddle.subscriptions s,
     jsonb_to_recordset(jsonb_path_query_array(s.items, '$[*] ? (@.plan == null)'))
       AS i(price_id text, product_id text, since timestamptz, holds jsonb)
WHERE s.items @> '[{"plan": null}]';

-- A plan with a price and nothing else to say needs no row. "included" follows "includes" all the way.
CREATE TABLE paddle.plans (
  plan      text PRIMARY KEY,
  includes  text[] NOT NULL,
  features  jsonb NOT NULL,
  stackable boolean NOT NULL,
  included  text[] NOT NULL
);
CREATE TABLE paddle.ignored (paddle_id text COLLATE "C" PRIMARY KEY);

-- Plain SQL may add a mapping. Whatever could take a plan away must pass the command's guard.
CREATE OR REPLACE FUNCTION paddle.guard_catalog() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF current_setting('paddle.is_guarded_edit', true) = 'on' THEN
    RETURN coalesce(NEW, OLD);
  ELSIF TG_OP = 'UPDATE' AND TG_LEVEL = 'ROW' AND NEW IS NOT DISTINCT FROM OLD THEN
    RETURN NEW;
  ELSIF TG_OP = 'INSERT' AND TG_LEVEL = 'ROW' THEN
    IF EXISTS (SELECT FROM paddle.ignored i WHERE i.paddle_id = NEW.paddle_id) THEN
      RAISE EXCEPTION '% is ignored, and cannot be mapped too', NEW.paddle_id
        USING ERRCODE = 'restrict_violation', HINT = 'Use paddle-ledger catalog map.';
    END IF;
    -- A price's own mapping overrides its product's, and an earlier price's can undo a hold.
    PERFORM FROM paddle.subscriptions s, LATERAL (
      SELECT bool_or(i.price_id = NEW.paddle_id AND i.plan <> NEW.plan) AS overrides,
             bool_or(NEW.paddle_id IN (i.price_id, i.product_id)) AS is_current
      FROM jsonb_to_recordset(s.items) AS i(price_id text, product_id text, plan text)
    ) use
    WHERE s.status <> 'canceled' AND s.catalog_ids @> ARRAY[NEW.paddle_id COLLATE "default"]
      AND (overrides OR s.held_plans <> '{}' AND is_current IS NOT TRUE)
      AND NOT EXISTS (SELECT FROM paddle.catalog c WHERE c.paddle_id = NEW.paddle_id)
    LIMIT 1;
    IF NOT FOUND THEN RETURN NEW; END IF;
  END IF;
  RAISE EXCEPTION 'This % on paddle.% could take a plan from a paying customer', TG_OP, TG_TABLE_NAME
    USING ERRCODE = 'restrict_violation',
          HINT = 'Use paddle-ledger catalog map, unmap or apply, which say who would lose what.';
END $$;
CREATE TRIGGER guard_table BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON paddle.plans
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.guard_catalog();
CREATE TRIGGER guard_table BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON paddle.ignored
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.guard_catalog();

-- Tells which types the destination subscribes to, beyond the two families that it must.
CREATE INDEX events_delivered_by_choice ON paddle.events (event_type, occurred_at)
  WHERE source = 'webhook' AND NOT starts_with(event_id, 'ntfsimevt_')
    AND NOT starts_with(event_type, 'subscription.') AND NOT starts_with(event_type, 'adjustment.');

-- The types that a check read to their end. Null stands for those two families.
ALTER TABLE paddle.checks ADD event_types text[];

-- While an import is unfinished: the transactions up to this id were read, none before started_at.
CREATE TABLE paddle.import_bookmark (
  is_only_row    boolean PRIMARY KEY DEFAULT true CHECK (is_only_row),
  transaction_id text NOT NULL,
  started_at     timestamptz NOT NULL
);
`;
}
