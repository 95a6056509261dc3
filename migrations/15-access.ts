import { SqlMigration } from './sql-migration.js';

/** What makes two holdings one entitlement. */
const groupOf = (row: string): string =>
  `${row}.account_id, ${row}.plan, coalesce(${row}.resource, '')`;
const isInOwnGroup = (row: string): string => `(${groupOf(row)}) = (${groupOf('own')})`;

/**
 * The probes that find a group's leader compare with >= or <= and sort by the whole index. With =,
 * PostgreSQL may walk the primary key instead, once for each row.
 */
const IS_FIRST_PLAN = /* sql */ `(
  SELECT p.subscription_id = own.subscription_id FROM paddle.account_plans p
  WHERE (${groupOf('p')}) >= (${groupOf('own')})
  ORDER BY ${groupOf('p')}, p.subscription_id LIMIT 1)`;

const IS_LAST_GRANT = /* sql */ `(
  SELECT g.grant_id = own.grant_id FROM paddle.granted_plans g
  WHERE (${groupOf('g')}) <= (${groupOf('own')})
  ORDER BY g.account_id DESC, g.plan DESC, coalesce(g.resource, '') DESC, g.ends_at DESC, g.grant_id DESC
  LIMIT 1)`;

const HAS_NO_PLAN = /* sql */ `(
  SELECT ${isInOwnGroup('p')} FROM paddle.account_plans p
  WHERE (${groupOf('p')}) >= (${groupOf('own')})
  ORDER BY ${groupOf('p')} LIMIT 1) IS NOT TRUE`;

/** Where nothing is paid for, the grant that ends last leads, so no probe walks over ended ones. */
const IS_LEADING_GRANT = `own.ends_at > statement_timestamp() AND ${IS_LAST_GRANT} AND ${HAS_NO_PLAN}`;

const IS_FIRST_SUBSCRIPTION = /* sql */ `(
  SELECT f.subscription_id = own.subscription_id FROM paddle.subscriptions f
  WHERE f.customer_id >= own.customer_id ORDER BY f.customer_id, f.subscription_id LIMIT 1)`;

/** A purchase leads only for a customer with no subscription. */
const IS_LEADING_PURCHASE = /* sql */ `(
  SELECT (f.transaction_id, f.price_id) = (own.transaction_id, own.price_id) FROM paddle.purchases f
  WHERE f.customer_id >= own.customer_id ORDER BY f.customer_id, f.transaction_id, f.price_id LIMIT 1
) AND (
  SELECT f.customer_id = own.customer_id FROM paddle.subscriptions f
  WHERE f.customer_id >= own.customer_id ORDER BY f.customer_id LIMIT 1) IS NOT TRUE`;

/** The plans, with their quantities, of each source that entitles the customer. */
const PAID_FOR = /* sql */ `(
  SELECT quantities FROM paddle.subscriptions WHERE customer_id = own.customer_id AND is_entitled
  UNION ALL
  SELECT quantities FROM paddle.purchases WHERE customer_id = own.customer_id AND quantities <> '{}'
) AS paid_for`;

const HAS_PAID = `EXISTS (SELECT FROM ${PAID_FOR})`;
const PLANS_PAID_FOR = /* sql */ `ARRAY(
  SELECT plan FROM ${PAID_FOR},
       jsonb_object_keys(CASE jsonb_typeof(quantities) WHEN 'object' THEN quantities END) AS plan
  GROUP BY plan ORDER BY plan COLLATE "C")`;

const customersOf = (table: string, isLeader: string): string => /* sql */ `
  SELECT customer_id, ${isLeader} AS is_leader,
         CASE WHEN ${isLeader} THEN ${HAS_PAID} END AS is_entitled,
         CASE WHEN ${isLeader} THEN ${PLANS_PAID_FOR} END AS plans
  FROM paddle.${table} own`;

/** Only a group's leader sums it up. */
const sharesOf = (table: string, isLeader: string): string => /* sql */ `
  SELECT account_id, resource, plan, ${isLeader} AS is_leader,
         CASE WHEN ${isLeader} THEN (
           SELECT least(sum(h.quantity), 2147483647)::integer FROM paddle.holdings h
           WHERE ${isInOwnGroup('h')})
         END AS quantity
  FROM paddle.${table} own`;

const accessWhere = (isOfResource: string): string => /* sql */ `
    SELECT json_build_object(
      'account_id', access_of.account_id,
      'is_entitled', count(*) > 0,
      'entitlements', coalesce(json_agg(e) FILTER (WHERE e.plan <> ''), '[]'))
    FROM (
      SELECT h.resource, h.plan, least(sum(h.quantity), 2147483647)::integer AS quantity FROM paddle.holdings h
      WHERE h.account_id = access_of.account_id AND ${isOfResource}
        AND (access_of.plan IS NULL OR h.plan = access_of.plan)
      GROUP BY h.plan, h.resource ORDER BY h.plan, h.resource
    ) e`;

/** What the site reads, from subscriptions, purchases and grants, in time linear in a buyer's rows. */
export class Access1798761600015 extends SqlMigration {
  protected readonly sql = /* sql */ `
-- Each grant's plan, and the plans that it includes. A join in its place would keep the site's own
-- joins from using indexes. A change of the catalog touches the grants that it affects.
CREATE TABLE paddle.granted_plans (
  grant_id   text COLLATE "C" REFERENCES paddle.grants ON DELETE CASCADE ON UPDATE CASCADE,
  plan       text,
  account_id text NOT NULL,
  resource   text,
  quantity   bigint NOT NULL,
  ends_at    timestamptz NOT NULL,
  PRIMARY KEY (grant_id, plan)
);
INSERT INTO paddle.granted_plans SELECT grant_id, plan, account_id, resource, quantity, ends_at FROM paddle.grants;

CREATE FUNCTION paddle.expand_grant() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF TG_OP = 'UPDATE' THEN DELETE FROM paddle.granted_plans WHERE grant_id = NEW.grant_id; END IF;
  INSERT INTO paddle.granted_plans
  SELECT NEW.grant_id, unnest(NEW.plan || (SELECT included FROM paddle.plans WHERE plan = NEW.plan)),
         NEW.account_id, NEW.resource, NEW.quantity, NEW.ends_at;
  RETURN NULL;
END $$;
CREATE TRIGGER expand AFTER INSERT OR UPDATE ON paddle.grants FOR EACH ROW EXECUTE FUNCTION paddle.expand_grant();
CREATE FUNCTION paddle.refuse_edit() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'paddle.granted_plans follows from paddle.grants: % is refused', TG_OP
    USING ERRCODE = 'restrict_violation', HINT = 'Use paddle-ledger grant or revoke.';
END $$;
CREATE TRIGGER derived BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON paddle.granted_plans
  FOR EACH STATEMENT WHEN (pg_trigger_depth() = 0) EXECUTE FUNCTION paddle.refuse_edit();

CREATE OR REPLACE VIEW paddle.holdings AS
SELECT * FROM (
  SELECT account_id, resource, plan, quantity, subscription_id AS source_id,
         timestamptz 'infinity' AS ends_at
  FROM paddle.account_plans
  UNION ALL
  SELECT account_id, resource, plan, quantity, grant_id, ends_at FROM paddle.granted_plans
) AS sources
WHERE ends_at > statement_timestamp();

-- These views keep one row of each group, as a GROUP BY would keep joins from using indexes. Each
-- row learns by one probe whether it leads its group, and only the leader reads the rest. The
-- site's own filter on a column may run before our WHERE, so each costly column asks again.
CREATE INDEX account_plans_by_group
  ON paddle.account_plans (account_id, plan, coalesce(resource, ''), subscription_id);
CREATE INDEX granted_plans_by_group
  ON paddle.granted_plans (account_id, plan, coalesce(resource, ''), ends_at, grant_id);
CREATE INDEX subscriptions_by_customer_and_id ON paddle.subscriptions (customer_id, subscription_id);

CREATE OR REPLACE VIEW paddle.entitlements AS
SELECT account_id, resource, plan, quantity FROM (${sharesOf('account_plans', IS_FIRST_PLAN)}
  UNION ALL${sharesOf('granted_plans', IS_LEADING_GRANT)}
) AS shares
WHERE plan <> '' AND is_leader;

CREATE OR REPLACE VIEW paddle.customer_access AS
SELECT customer_id, is_entitled, plans FROM (${customersOf('subscriptions', IS_FIRST_SUBSCRIPTION)}
  UNION ALL${customersOf('purchases', IS_LEADING_PURCHASE)}
) AS customers
WHERE is_leader;

-- An account may have thousands of resources, and the site asks for one at a time.
CREATE INDEX account_plans_by_resource ON paddle.account_plans (account_id, resource) WHERE resource IS NOT NULL;
CREATE INDEX granted_plans_by_resource ON paddle.granted_plans (account_id, resource) WHERE resource IS NOT NULL;

-- PL/pgSQL keeps one plan for each statement, and no index can serve "this is null, or it matches".
CREATE OR REPLACE FUNCTION paddle.is_entitled(account_id text, plan text DEFAULT NULL, resource text DEFAULT NULL)
RETURNS boolean LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
  IF resource IS NOT NULL THEN
    PERFORM FROM paddle.holdings h
    WHERE h.account_id = is_entitled.account_id AND h.resource = is_entitled.resource
      AND (is_entitled.plan IS NULL OR h.plan = nullif(is_entitled.plan, ''))
    LIMIT 1;
  ELSIF plan IS NOT NULL THEN
    PERFORM FROM paddle.holdings h
    WHERE h.account_id = is_entitled.account_id AND h.plan = nullif(is_entitled.plan, '') LIMIT 1;
  ELSE
    PERFORM FROM paddle.holdings h WHERE h.account_id = is_entitled.account_id LIMIT 1;
  END IF;
  RETURN FOUND;
END $$;

-- jsonb sorts true above false, and numbers by value.
CREATE FUNCTION paddle.features(account_id text, resource text DEFAULT NULL) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  held text[];
BEGIN
  IF resource IS NULL THEN
    held := ARRAY(SELECT h.plan FROM paddle.holdings h WHERE h.account_id = features.account_id);
  ELSE
    held := ARRAY(SELECT h.plan FROM paddle.holdings h
                  WHERE h.account_id = features.account_id AND h.resource = features.resource);
  END IF;
  -- Of two values for one key, the later stays.
  RETURN (SELECT coalesce(jsonb_object_agg(f.key, f.value ORDER BY f.value), '{}')
          FROM paddle.plans p, jsonb_each(p.features) f WHERE p.plan = ANY (held));
END $$;

-- The answer of GET accounts/{id}/entitlements. For one account, grouping is cheaper than the view.
CREATE FUNCTION paddle.access_of(account_id text, plan text, resource text) RETURNS json
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
  IF resource IS NULL THEN
    RETURN (${accessWhere('true')});
  END IF;
  RETURN (${accessWhere('h.resource = access_of.resource')});
END $$;

-- The answer of GET customers/{id}/access. One customer needs no leader.
CREATE FUNCTION paddle.access_of_customer(id text) RETURNS json LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
  RETURN (SELECT json_build_object('customer_id', id, 'is_entitled', plans <> '{}' OR ${HAS_PAID}, 'plans', plans)
          FROM (SELECT own.*, ${PLANS_PAID_FOR} AS plans FROM (SELECT id AS customer_id) own OFFSET 0) own);
END $$;

CREATE FUNCTION paddle.account(account_id text) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC' AS $$
BEGIN
  RETURN paddle.access_of(account_id, NULL, NULL)::jsonb || jsonb_build_object(
    'features', paddle.features(account_id),
    'has_had_trial', EXISTS (
      SELECT FROM paddle.subscriptions s WHERE s.account_id = account.account_id AND s.has_had_trial),
    'subscriptions', ARRAY(
      SELECT to_jsonb(documented) FROM (
        SELECT subscription_id, customer_id, s.account_id, resource, status, is_entitled, plans, held_plans,
               quantities, started_at, trial_ends_at, current_period_start, current_period_end, next_billed_at,
               paused_at, canceled_at, past_due_since, scheduled_change_action, scheduled_change_at,
               collection_mode, currency_code, billing_interval, billing_frequency, custom_data,
               last_event_id, last_occurred_at,
               ARRAY(SELECT to_jsonb(i) - 'subscription_id' FROM paddle.subscription_items i
                     WHERE i.subscription_id = s.subscription_id) AS items
        FROM paddle.subscriptions s WHERE s.account_id = account.account_id
        ORDER BY coalesce(started_at, first_occurred_at) DESC, subscription_id DESC
      ) documented),
    'purchases', ARRAY(
      SELECT to_jsonb(p) - '{quantities, line_ids}'::text[] FROM paddle.purchases p
      WHERE p.account_id = account.account_id ORDER BY purchased_at DESC, transaction_id DESC, price_id DESC));
END $$;

-- Last, since this makes the site's reads wait until the commit.
DROP INDEX paddle.account_plans_by_account, paddle.subscriptions_by_customer;
`;
}
