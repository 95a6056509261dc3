import { ITEM_COLUMNS } from './11-purchases.js';
import { SqlMigration } from './sql-migration.js';

/** What makes two holdings one entitlement. */
const groupOf = (row: string): string =>
  `${row}.account_id, ${row}.plan, coalesce(${row}.resource, '')`;
const isInOwnGroup = (row: string): string => `(${groupOf(row)}) = (${groupOf('own')})`;

/**
 * A group's leader is the one row that stands for it in a view. The probes that find it compare with
 * >= or <= and sort by the whole index. With =, PostgreSQL may walk the primary key for each row.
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

/** In the queries from here on, `asked` is one of the site's questions. */
const HELD_BY_ACCOUNT = 'SELECT * FROM paddle.holdings WHERE account_id = asked.id';
const HELD_OF_PLAN = `${HELD_BY_ACCOUNT} AND (asked.plan IS NULL OR plan = asked.plan)`;
const HELD_OF_RESOURCE = `${HELD_OF_PLAN} AND resource = asked.resource`;

/** One account's entitlements. For one account, grouping is cheaper than the view. */
const entitlementsIn = (holdings: string): string => /* sql */ `
  SELECT asked.id AS account_id, count(*) > 0 AS is_entitled,
         coalesce(to_json(array_agg(e) FILTER (WHERE e.plan <> '')), '[]') AS entitlements
  FROM (
    SELECT resource, plan, least(sum(quantity), 2147483647)::integer AS quantity FROM (${holdings}) h
    GROUP BY plan, resource ORDER BY plan, resource
  ) e`;

/** Of two values for one key the later stays, and jsonb sorts true above false, and numbers by value. */
const featuresOf = (plans: string): string => /* sql */ `
  SELECT coalesce(jsonb_object_agg(f.key, f.value ORDER BY f.value), '{}')
  FROM paddle.plans p, jsonb_each(p.features) f WHERE p.plan = ANY (${plans})`;

const CUSTOMER_ACCESS = /* sql */ `
  SELECT customer_id, plans <> '{}' OR ${HAS_PAID} AS is_entitled, plans
  FROM (SELECT customer_id, ${PLANS_PAID_FOR} AS plans FROM (SELECT asked.id AS customer_id) own OFFSET 0) own`;

const ACCOUNT = /* sql */ `
  SELECT access.*,
    (${featuresOf(`ARRAY(SELECT plan FROM (${HELD_BY_ACCOUNT}) h)`)}) AS features,
    own.*,
    ARRAY(
      SELECT to_jsonb(p) - '{quantities, line_ids}'::text[] FROM paddle.purchases p
      WHERE account_id = asked.id ORDER BY purchased_at DESC, transaction_id DESC, price_id DESC
    ) AS purchases
  FROM (${entitlementsIn(HELD_BY_ACCOUNT)}) access, (
    SELECT coalesce(bool_or(has_had_trial), false) AS has_had_trial,
           coalesce(json_agg(to_json(documented)
             ORDER BY coalesce(s.started_at, first_occurred_at) DESC, s.subscription_id DESC), '[]') AS subscriptions
    FROM paddle.subscriptions s, LATERAL (
      SELECT subscription_id, customer_id, account_id, resource, status, is_entitled, plans, held_plans,
             quantities, started_at, trial_ends_at, current_period_start, current_period_end, next_billed_at,
             paused_at, canceled_at, past_due_since, scheduled_change_action, scheduled_change_at,
             collection_mode, currency_code, billing_interval, billing_frequency, custom_data,
             last_event_id, last_occurred_at,
             ARRAY(SELECT i FROM jsonb_to_recordset(items) AS i(${ITEM_COLUMNS})) AS items
    ) documented
    WHERE s.account_id = asked.id
  ) own`;

/**
 * A function that takes many questions, as an array for each parameter, and gives their answers as
 * JSON, in order. Starting a query costs several times as much as one answer, and planning it far more.
 */
function answering(name: string, parameters: readonly string[], answer: string): string {
  const arrays = parameters.map((parameter) => `${parameter}_list`);
  return /* sql */ `
CREATE FUNCTION paddle.${name}(${arrays.map((array) => `${array} text[]`).join(', ')}) RETURNS SETOF text
LANGUAGE plpgsql STABLE PARALLEL SAFE
SET plan_cache_mode = force_generic_plan SET jit = off SET TimeZone = 'UTC' AS $$
BEGIN
  RETURN QUERY SELECT (SELECT to_json(answer)::text FROM (${answer}) answer)
  FROM unnest(${arrays.join(', ')}) AS asked (${parameters.join(', ')});
END $$;`;
}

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
  RETURN (${featuresOf('held')});
END $$;

-- The answers of GET accounts/{id}/entitlements, customers/{id}/access and accounts/{id}.
${answering('answer_entitlements', ['id', 'plan'], entitlementsIn(HELD_OF_PLAN))}
${answering('answer_resources', ['id', 'plan', 'resource'], entitlementsIn(HELD_OF_RESOURCE))}
${answering('answer_customers', ['id'], CUSTOMER_ACCESS)}
${answering('answer_accounts', ['id'], ACCOUNT)}

CREATE FUNCTION paddle.account(account_id text) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT paddle.answer_accounts(ARRAY[account_id]))::jsonb;
END $$;

-- Last, since this makes the site's reads wait until the commit.
DROP INDEX paddle.account_plans_by_account, paddle.subscriptions_by_customer;
`;
}
