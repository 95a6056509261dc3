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
  SELECT g.grant_id = own.grant_id FROM paddle.grants g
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
  SELECT f.subscription_id = s.subscription_id FROM paddle.subscriptions f
  WHERE f.customer_id >= s.customer_id ORDER BY f.customer_id, f.subscription_id LIMIT 1)`;

/** Only a group's leader sums it up. */
const sharesOf = (table: string, isLeader: string): string => /* sql */ `
  SELECT account_id, resource, plan, ${isLeader} AS is_leader,
         CASE WHEN ${isLeader} THEN (
           SELECT least(sum(h.quantity), 2147483647)::integer FROM paddle.holdings h
           WHERE ${isInOwnGroup('h')})
         END AS quantity
  FROM paddle.${table} own`;

/** Feed positions and tokens that outlive a restore, and views that stay linear for a big buyer. */
export class Restores1798761600013 extends SqlMigration {
  protected readonly sql = /* sql */ `
-- Made once and here, so that every later backup has it. Two UUIDs hold 244 random bits.
CREATE TABLE paddle.token_key (
  is_only_row boolean PRIMARY KEY DEFAULT true CHECK (is_only_row),
  key         bytea NOT NULL
);
INSERT INTO paddle.token_key (key) VALUES (uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()));
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON paddle.token_key
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.refuse_change();

-- A new token follows from the key, so a restored backup gives the same one again.
CREATE OR REPLACE FUNCTION paddle.checkout_token(account_id text, resource text DEFAULT NULL)
RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  issued text;
  digest bytea;
BEGIN
  IF account_id IS NULL OR length(account_id) NOT BETWEEN 1 AND 255
     OR length(resource) NOT BETWEEN 1 AND 255 THEN
    RAISE EXCEPTION 'account_id, and resource unless it is null, must have 1 to 255 characters'
      USING ERRCODE = 'invalid_parameter_value';
  END IF;
  LOOP
    SELECT t.token INTO issued FROM paddle.tokens t
    WHERE t.account_id = checkout_token.account_id
      AND (t.resource = checkout_token.resource
           OR t.resource IS NULL AND checkout_token.resource IS NULL);
    EXIT WHEN FOUND;
    IF digest IS NOT NULL THEN
      RAISE EXCEPTION 'The token of account % belongs to another account in paddle.tokens', account_id
        USING ERRCODE = 'unique_violation', HINT = 'Undo the edit of that table, and use paddle-ledger link.';
    END IF;

    -- No text holds a zero byte, so no two pairs give the same input. A token shows only half of
    -- the digest, which rules out extending it to another input.
    SELECT sha256(k.key || convert_to(account_id, getdatabaseencoding()) || decode('00', 'hex')
                        || convert_to(coalesce(resource, ''), getdatabaseencoding()))
    INTO STRICT digest FROM paddle.token_key k;
    -- A token that was handed out must outlive a crash, or its buyer would belong to nobody.
    IF current_setting('synchronous_commit') = 'off' THEN SET LOCAL synchronous_commit = on; END IF;
    INSERT INTO paddle.tokens (token, account_id, resource)
    VALUES ('plt_' || left(encode(digest, 'hex'), 32), account_id, resource)
    ON CONFLICT DO NOTHING;
  END LOOP;
  RETURN issued;
END $$;

-- These views keep one row of each group, as a GROUP BY would keep joins from using indexes. Each
-- row learns by one probe whether it leads its group, and only the leader reads the rest. The
-- site's own filter on a column may run before our WHERE, so each costly column asks again.
CREATE INDEX account_plans_by_group
  ON paddle.account_plans (account_id, plan, coalesce(resource, ''), subscription_id);
CREATE INDEX grants_by_group ON paddle.grants (account_id, plan, coalesce(resource, ''), ends_at, grant_id);
CREATE INDEX subscriptions_by_customer_and_id ON paddle.subscriptions (customer_id, subscription_id);

CREATE OR REPLACE VIEW paddle.entitlements AS
SELECT account_id, resource, plan, quantity FROM (${sharesOf('account_plans', IS_FIRST_PLAN)}
  UNION ALL${sharesOf('grants', IS_LEADING_GRANT)}
) AS shares
WHERE plan <> '' AND is_leader;

CREATE OR REPLACE VIEW paddle.customer_access AS
SELECT s.customer_id,
       CASE WHEN ${IS_FIRST_SUBSCRIPTION} THEN EXISTS (
         SELECT FROM paddle.subscriptions own WHERE own.customer_id = s.customer_id AND own.is_entitled
       ) END AS is_entitled,
       CASE WHEN ${IS_FIRST_SUBSCRIPTION} THEN ARRAY(
         SELECT plan FROM paddle.subscriptions own, unnest(own.plans || own.held_plans) AS plan
         WHERE own.customer_id = s.customer_id AND own.is_entitled
         GROUP BY plan ORDER BY plan COLLATE "C"
       ) END AS plans
FROM paddle.subscriptions s
WHERE ${IS_FIRST_SUBSCRIPTION};

-- An account may have thousands of resources, and the site asks for one at a time.
CREATE INDEX account_plans_by_resource ON paddle.account_plans (account_id, resource) WHERE resource IS NOT NULL;
CREATE INDEX grants_by_resource ON paddle.grants (account_id, resource) WHERE resource IS NOT NULL;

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

-- A restore sets the sequence back, and the clock goes on. So no position is lower than the
-- microseconds since 1970, which pass faster than rows can be written. The cap keeps positions
-- below 2^53, where JSON's numbers are exact, whatever the clock says. Writers hold the feed's lock.
CREATE FUNCTION paddle.raise_feed_floor() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  lowest bigint := least(extract(epoch FROM clock_timestamp()) * 1e6, 9e15);
BEGIN
  PERFORM setval('paddle.changes_position_seq', lowest)
  FROM paddle.changes_position_seq WHERE last_value < lowest;
  RETURN NULL;
END $$;
CREATE TRIGGER raise_floor BEFORE INSERT ON paddle.changes
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.raise_feed_floor();

-- Last, since this makes the site's reads wait until the commit.
DROP INDEX paddle.account_plans_by_account, paddle.grants_by_account, paddle.subscriptions_by_customer;
`;
}
