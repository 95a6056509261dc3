import { SqlMigration } from './sql-migration.js';

/**
 * The first holding of an account, plan and resource carries their sum, and the others null.
 * The subquery sits inside the UNION, whose rows PostgreSQL overestimates in a join: outside, it
 * looks so costly that the site's query would spend most of a second in the JIT compiler.
 */
const sharesOf = (table: string, id: string): string => /* sql */ `
  SELECT account_id, resource, plan,
         (SELECT least(sum(h.quantity), 2147483647)::integer FROM paddle.holdings h
          WHERE h.account_id = own.account_id AND h.plan = own.plan
            AND coalesce(h.resource, '') = coalesce(own.resource, '')
          HAVING min(h.source_id) = own.${id}) AS quantity
  FROM paddle.${table} own`;

/**
 * What the site reads. PostgreSQL cannot push a join into a view that has GROUP BY, so these views
 * keep the first row of each group and sum the rest in a subquery. That way every join uses indexes.
 */
export class Access1798761600004 extends SqlMigration {
  protected readonly sql = /* sql */ `
CREATE VIEW paddle.customer_access AS
SELECT s.customer_id,
       EXISTS (
         SELECT FROM paddle.subscriptions own WHERE own.customer_id = s.customer_id AND own.is_entitled
       ) AS is_entitled,
       ARRAY(
         SELECT plan FROM paddle.subscriptions own, unnest(own.plans || own.held_plans) AS plan
         WHERE own.customer_id = s.customer_id AND own.is_entitled
         GROUP BY plan ORDER BY plan COLLATE "C"
       ) AS plans
FROM paddle.subscriptions s
WHERE NOT EXISTS (
  SELECT FROM paddle.subscriptions earlier
  WHERE earlier.customer_id = s.customer_id AND earlier.subscription_id < s.subscription_id
);

-- Each subscription's and each grant's share of an account's access, right now.
CREATE VIEW paddle.holdings AS
SELECT * FROM (
  SELECT account_id, resource, plan, quantity, subscription_id AS source_id,
         timestamptz 'infinity' AS ends_at
  FROM paddle.account_plans
  UNION ALL
  SELECT account_id, resource, plan, quantity, grant_id, ends_at FROM paddle.grants
) AS sources
WHERE ends_at > statement_timestamp();

CREATE VIEW paddle.entitlements AS
SELECT * FROM (${sharesOf('account_plans', 'subscription_id')}
  UNION ALL${sharesOf('grants', 'grant_id')}
) AS shares
WHERE plan <> '' AND quantity IS NOT NULL;

-- PL/pgSQL keeps its plan between calls, which a SQL function with a subquery does not.
CREATE FUNCTION paddle.is_entitled(account_id text, plan text DEFAULT NULL, resource text DEFAULT NULL)
RETURNS boolean LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
  PERFORM FROM paddle.holdings h
  WHERE h.account_id = is_entitled.account_id
    AND (is_entitled.plan IS NULL OR h.plan = nullif(is_entitled.plan, ''))
    AND (is_entitled.resource IS NULL OR h.resource = is_entitled.resource)
  LIMIT 1;
  RETURN FOUND;
END $$;

-- Writers hold one lock from their first position until they commit, so positions become visible
-- in order and a reader that asks for "position > last" misses nothing.
CREATE TABLE paddle.changes (
  position           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  changed_at         timestamptz NOT NULL DEFAULT clock_timestamp(),
  subscription_id    text,
  grant_id           text,
  customer_id        text,
  account_id         text,
  resource           text,
  status             text,
  is_entitled        boolean NOT NULL,
  plans              text[] NOT NULL,
  quantities         jsonb NOT NULL,
  current_period_end timestamptz,
  previous           jsonb
);

-- How far the feed has been pushed to CHANGES_URL. With no row, push was never set up.
CREATE TABLE paddle.push_state (
  is_only_row     boolean PRIMARY KEY DEFAULT true CHECK (is_only_row),
  pushed_position bigint NOT NULL DEFAULT 0,
  last_error      text,
  failures        integer NOT NULL DEFAULT 0,
  -- Until free_at, the holder of the lease is pushing, or a failed push waits for its retry.
  lease_id        uuid,
  free_at         timestamptz NOT NULL DEFAULT now(),
  -- Keeps message ids apart where two installations share a receiver.
  feed_id         uuid NOT NULL DEFAULT gen_random_uuid()
);
`;
}
