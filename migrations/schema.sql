-- The schema after all migrations, from PostgreSQL 15. `npm run schema` writes it.

CREATE SCHEMA paddle;

CREATE FUNCTION paddle.account(account_id text) RETURNS jsonb
    LANGUAGE plpgsql STABLE SECURITY DEFINER PARALLEL SAFE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  RETURN (SELECT paddle.answer_accounts(ARRAY[account_id]))::jsonb;
END $$;

CREATE FUNCTION paddle.answer_accounts(id_list text[]) RETURNS SETOF text
    LANGUAGE plpgsql STABLE PARALLEL SAFE
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    SET "TimeZone" TO 'UTC'
    AS $$
BEGIN
  RETURN QUERY SELECT (SELECT to_json(answer)::text FROM (
  SELECT access.*,
    (
  SELECT coalesce(jsonb_object_agg(f.key, f.value ORDER BY f.value), '{}')
  FROM paddle.plans p, jsonb_each(p.features) f WHERE p.plan = ANY (ARRAY(SELECT plan FROM (SELECT * FROM paddle.holdings WHERE account_id = asked.id) h))) AS features,
    own.*,
    ARRAY(
      SELECT to_jsonb(p) - '{quantities, line_ids}'::text[] FROM paddle.purchases p
      WHERE account_id = asked.id ORDER BY purchased_at DESC, transaction_id DESC, price_id DESC
    ) AS purchases
  FROM (
  SELECT asked.id AS account_id, count(*) > 0 AS is_entitled,
         coalesce(to_json(array_agg(e) FILTER (WHERE e.plan <> '')), '[]') AS entitlements
  FROM (
    SELECT resource, plan, least(sum(quantity), 2147483647)::integer AS quantity FROM (SELECT * FROM paddle.holdings WHERE account_id = asked.id) h
    GROUP BY plan, resource ORDER BY plan, resource
  ) e) access, (
    SELECT coalesce(bool_or(has_had_trial), false) AS has_had_trial,
           coalesce(json_agg(to_json(documented)
             ORDER BY coalesce(s.started_at, first_occurred_at) DESC, s.subscription_id DESC), '[]') AS subscriptions
    FROM paddle.subscriptions s, LATERAL (
      SELECT subscription_id, customer_id, account_id, resource, status, is_entitled, plans, held_plans,
             quantities, started_at, trial_ends_at, current_period_start, current_period_end, next_billed_at,
             paused_at, canceled_at, past_due_since, scheduled_change_action, scheduled_change_at,
             collection_mode, currency_code, billing_interval, billing_frequency, custom_data,
             last_event_id, last_occurred_at,
             ARRAY(SELECT i FROM jsonb_to_recordset(items) AS i(price_id text, product_id text, quantity integer, plan text,
  product_name text, price_name text, list_amount bigint, list_currency_code text)) AS items
    ) documented
    WHERE s.account_id = asked.id
  ) own) answer)
  FROM unnest(id_list) AS asked (id);
END $$;

CREATE FUNCTION paddle.answer_customers(id_list text[]) RETURNS SETOF text
    LANGUAGE plpgsql STABLE PARALLEL SAFE
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    SET "TimeZone" TO 'UTC'
    AS $$
BEGIN
  RETURN QUERY SELECT (SELECT to_json(answer)::text FROM (
  SELECT customer_id, plans <> '{}' OR EXISTS (SELECT FROM (
  SELECT quantities FROM paddle.subscriptions WHERE customer_id = own.customer_id AND is_entitled
  UNION ALL
  SELECT quantities FROM paddle.purchases WHERE customer_id = own.customer_id AND quantities <> '{}'
) AS paid_for) AS is_entitled, plans
  FROM (SELECT customer_id, ARRAY(
  SELECT plan FROM (
  SELECT quantities FROM paddle.subscriptions WHERE customer_id = own.customer_id AND is_entitled
  UNION ALL
  SELECT quantities FROM paddle.purchases WHERE customer_id = own.customer_id AND quantities <> '{}'
) AS paid_for,
       jsonb_object_keys(CASE jsonb_typeof(quantities) WHEN 'object' THEN quantities END) AS plan
  GROUP BY plan ORDER BY plan COLLATE "C") AS plans FROM (SELECT asked.id AS customer_id) own OFFSET 0) own) answer)
  FROM unnest(id_list) AS asked (id);
END $$;

CREATE FUNCTION paddle.answer_entitlements(id_list text[], plan_list text[]) RETURNS SETOF text
    LANGUAGE plpgsql STABLE PARALLEL SAFE
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    SET "TimeZone" TO 'UTC'
    AS $$
BEGIN
  RETURN QUERY SELECT (SELECT to_json(answer)::text FROM (
  SELECT asked.id AS account_id, count(*) > 0 AS is_entitled,
         coalesce(to_json(array_agg(e) FILTER (WHERE e.plan <> '')), '[]') AS entitlements
  FROM (
    SELECT resource, plan, least(sum(quantity), 2147483647)::integer AS quantity FROM (SELECT * FROM paddle.holdings WHERE account_id = asked.id AND (asked.plan IS NULL OR plan = asked.plan)) h
    GROUP BY plan, resource ORDER BY plan, resource
  ) e) answer)
  FROM unnest(id_list, plan_list) AS asked (id, plan);
END $$;

CREATE FUNCTION paddle.answer_resources(id_list text[], plan_list text[], resource_list text[]) RETURNS SETOF text
    LANGUAGE plpgsql STABLE PARALLEL SAFE
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    SET "TimeZone" TO 'UTC'
    AS $$
BEGIN
  RETURN QUERY SELECT (SELECT to_json(answer)::text FROM (
  SELECT asked.id AS account_id, count(*) > 0 AS is_entitled,
         coalesce(to_json(array_agg(e) FILTER (WHERE e.plan <> '')), '[]') AS entitlements
  FROM (
    SELECT resource, plan, least(sum(quantity), 2147483647)::integer AS quantity FROM (SELECT * FROM paddle.holdings WHERE account_id = asked.id AND (asked.plan IS NULL OR plan = asked.plan) AND resource = asked.resource) h
    GROUP BY plan, resource ORDER BY plan, resource
  ) e) answer)
  FROM unnest(id_list, plan_list, resource_list) AS asked (id, plan, resource);
END $$;

CREATE FUNCTION paddle.append_events(environment text, source text, envelopes json, bodies bytea) RETURNS text[]
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET lock_timeout TO '3s'
    AS $$
DECLARE
  label text := (SELECT i.environment FROM paddle.installation i);
  appended text[];
  marker bigint;
BEGIN
  -- Whatever the site's database prefers, this commit is durable and its warnings are heard.
  IF current_setting('synchronous_commit') NOT IN ('on', 'remote_apply') THEN
    SET LOCAL synchronous_commit = on;
  END IF;
  SET LOCAL client_min_messages = warning;

  IF label IS NULL THEN
    INSERT INTO paddle.installation (environment) VALUES (environment) ON CONFLICT DO NOTHING;
    label := (SELECT i.environment FROM paddle.installation i);
  END IF;
  IF label <> environment THEN
    RAISE EXCEPTION 'This database holds % events, and PADDLE_ENVIRONMENT is %', label, environment
      USING ERRCODE = 'object_not_in_prerequisite_state';
  END IF;

  WITH logged AS (
    INSERT INTO paddle.events (event_id, event_type, entity_id, occurred_at, source, body)
    SELECT e.event_id, e.event_type, e.entity_id, e.occurred_at, source,
           substring(bodies FROM e.start + 1 FOR e.size)
    FROM (
      -- One order for everyone, so that overlapping batches cannot deadlock.
      SELECT * FROM json_to_recordset(envelopes) AS r(
        event_id text, event_type text, entity_id text, occurred_at timestamptz, start int, size int)
      ORDER BY r.event_id COLLATE "C", r.start
    ) e
    ON CONFLICT (event_id) DO NOTHING
    RETURNING event_id, entity_id
  ), queued AS (
    INSERT INTO paddle.queue (entity_id, event_id) SELECT entity_id, event_id FROM logged
  )
  SELECT array_agg(event_id) INTO appended FROM logged;

  IF appended IS NOT NULL THEN RETURN appended; END IF;

  -- A duplicate's row may not have reached the standby yet, and only a commit that wrote
  -- something waits for it.
  INSERT INTO paddle.queue (entity_id) VALUES ('') RETURNING position INTO marker;
  DELETE FROM paddle.queue WHERE NOT is_background AND position = marker;
  RETURN '{}';
END $$;

CREATE FUNCTION paddle.checkout_token(account_id text, resource text DEFAULT NULL::text) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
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

CREATE FUNCTION paddle.count_deliveries(counts json) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET lock_timeout TO '3s'
    AS $$
  INSERT INTO paddle.deliveries AS d
  SELECT date_trunc('hour', last_at, 'UTC'), outcome, count, last_at
  FROM json_to_recordset(counts) AS c(outcome text, count bigint, last_at timestamptz)
  WHERE count > 0
  ORDER BY 1, 2
  ON CONFLICT (hour, outcome) DO UPDATE
    SET count = d.count + excluded.count,
        last_at = CASE WHEN d.last_at > statement_timestamp() + interval '1 minute' THEN excluded.last_at
                       ELSE greatest(d.last_at, excluded.last_at) END
$$;

CREATE FUNCTION paddle.expand_grant() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF TG_OP = 'UPDATE' THEN DELETE FROM paddle.granted_plans WHERE grant_id = NEW.grant_id; END IF;
  INSERT INTO paddle.granted_plans
  SELECT NEW.grant_id, unnest(NEW.plan || (SELECT included FROM paddle.plans WHERE plan = NEW.plan)),
         NEW.account_id, NEW.resource, NEW.quantity, NEW.ends_at;
  RETURN NULL;
END $$;

CREATE FUNCTION paddle.features(account_id text, resource text DEFAULT NULL::text) RETURNS jsonb
    LANGUAGE plpgsql STABLE SECURITY DEFINER PARALLEL SAFE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
  held text[];
BEGIN
  IF resource IS NULL THEN
    held := ARRAY(SELECT h.plan FROM paddle.holdings h WHERE h.account_id = features.account_id);
  ELSE
    held := ARRAY(SELECT h.plan FROM paddle.holdings h
                  WHERE h.account_id = features.account_id AND h.resource = features.resource);
  END IF;
  RETURN (
  SELECT coalesce(jsonb_object_agg(f.key, f.value ORDER BY f.value), '{}')
  FROM paddle.plans p, jsonb_each(p.features) f WHERE p.plan = ANY (held));
END $$;

CREATE FUNCTION paddle.guard_body() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  PERFORM FROM paddle.redactions r JOIN paddle.erasures e ON e.entity_id = r.customer_id
  WHERE r.event_id = OLD.event_id AND r.body_sha256 = sha256(NEW.body);
  IF FOUND THEN RETURN NEW; END IF;
  RAISE EXCEPTION 'paddle.events is append-only: UPDATE is refused'
    USING ERRCODE = 'restrict_violation', HINT = 'Only paddle-ledger erase changes a body.';
END $$;

CREATE FUNCTION paddle.guard_catalog() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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

CREATE FUNCTION paddle.is_entitled(account_id text, plan text DEFAULT NULL::text, resource text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE plpgsql STABLE PARALLEL SAFE
    AS $$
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

CREATE FUNCTION paddle.keep_one_cache() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  IF TG_ARGV[0] = 'facts' THEN
    NEW.version := 0;
    NEW.cached_facts := NULL;
  ELSE
    NEW.facts := NULL;
  END IF;
  RETURN NEW;
END $$;

CREATE FUNCTION paddle.raise_feed_floor() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
  lowest bigint := least(extract(epoch FROM clock_timestamp()) * 1e6, 9e15);
BEGIN
  PERFORM setval('paddle.changes_position_seq', lowest)
  FROM paddle.changes_position_seq WHERE last_value < lowest;
  RETURN NULL;
END $$;

CREATE FUNCTION paddle.recount() RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
  -- Two at once would each make the same correction.
  LOCK paddle.tallies IN SHARE UPDATE EXCLUSIVE MODE;
    INSERT INTO paddle.tallies
    SELECT kind, label, sum(count) FROM (
      SELECT 'purchased_plan' AS kind, plan AS label, 1 AS count FROM paddle.purchases WHERE NOT is_refunded
      UNION ALL
      SELECT 'event_state', state, 1 FROM paddle.outcomes
      UNION ALL
      SELECT 'status', status, 1 FROM paddle.subscriptions
      UNION ALL
      SELECT 'plan', unnest(plans || held_plans), 1 FROM paddle.subscriptions WHERE is_entitled
      UNION ALL
      SELECT kind, label, -count FROM paddle.tallies
    ) counted
    WHERE label IS NOT NULL GROUP BY kind, label HAVING sum(count) <> 0;
END $$;

CREATE FUNCTION paddle.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  RAISE EXCEPTION 'paddle.% is append-only: % is refused', TG_TABLE_NAME, TG_OP
    USING ERRCODE = 'restrict_violation';
END $$;

CREATE FUNCTION paddle.refuse_edit() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  RAISE EXCEPTION 'paddle.granted_plans follows from paddle.grants: % is refused', TG_OP
    USING ERRCODE = 'restrict_violation', HINT = 'Use paddle-ledger grant or revoke.';
END $$;

CREATE FUNCTION paddle.sight_purchases() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF NOT EXISTS (SELECT FROM added) THEN RETURN NULL; END IF;
  INSERT INTO paddle.price_sightings
  SELECT * FROM (
    SELECT DISTINCT ON (price_id) * FROM (
    SELECT price_id, product_id, transaction_id, (purchased_at AT TIME ZONE 'UTC')::date FROM added
    ) AS seen (price_id, product_id, entity_id, seen_on)
    WHERE price_id IS NOT NULL ORDER BY price_id, seen_on DESC
  ) newest
  WHERE seen_on > coalesce(
    (SELECT max(seen_on) FROM paddle.price_sightings s WHERE s.price_id = newest.price_id), '-infinity');
  RETURN NULL;
END $$;

CREATE FUNCTION paddle.sight_subscriptions() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
BEGIN
  IF NOT EXISTS (SELECT FROM added) THEN RETURN NULL; END IF;
  INSERT INTO paddle.price_sightings
  SELECT * FROM (
    SELECT DISTINCT ON (price_id) * FROM (
    SELECT item ->> 'price_id', item ->> 'product_id', subscription_id, (last_occurred_at AT TIME ZONE 'UTC')::date
    FROM added, jsonb_path_query(items, '$[*]') AS item
    ) AS seen (price_id, product_id, entity_id, seen_on)
    WHERE price_id IS NOT NULL ORDER BY price_id, seen_on DESC
  ) newest
  WHERE seen_on > coalesce(
    (SELECT max(seen_on) FROM paddle.price_sightings s WHERE s.price_id = newest.price_id), '-infinity');
  RETURN NULL;
END $_$;

CREATE FUNCTION paddle.suspect_duplicates(accounts text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
  WITH suspects AS (
    SELECT id FROM unnest(accounts) AS id
    WHERE CASE WHEN (
      SELECT true FROM paddle.subscriptions WHERE account_id = id AND status <> 'canceled' OFFSET 1 LIMIT 1
    ) THEN EXISTS (
      SELECT FROM paddle.single_plans WHERE account_id = id GROUP BY resource, plan HAVING count(*) > 1
    ) OR EXISTS (
      SELECT FROM paddle.subscriptions WHERE account_id = id AND status <> 'canceled'
      GROUP BY resource HAVING count(*) > 1 AND bool_or(status = 'paused')
    ) END
  ), cleared AS (
    DELETE FROM paddle.suspected_duplicates
    WHERE account_id = ANY (accounts) AND account_id NOT IN (SELECT id FROM suspects)
  )
  INSERT INTO paddle.suspected_duplicates SELECT id FROM suspects ON CONFLICT DO NOTHING;
END $$;

CREATE FUNCTION paddle.tally_outcomes() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF TG_OP = 'INSERT' THEN
    IF NOT EXISTS (SELECT FROM added) THEN RETURN NULL; END IF;
    INSERT INTO paddle.tallies
    SELECT kind, label, sum(count) FROM (
      SELECT 'event_state' AS kind, state AS label, 1 AS count FROM added
    ) counted
    WHERE label IS NOT NULL GROUP BY kind, label HAVING sum(count) <> 0;
  ELSIF TG_OP = 'TRUNCATE' THEN
    PERFORM paddle.recount();
  ELSIF NOT EXISTS (SELECT FROM removed) THEN
    RETURN NULL;
  ELSIF TG_OP = 'UPDATE' THEN
    INSERT INTO paddle.tallies
    SELECT kind, label, sum(count) FROM (
      SELECT 'event_state' AS kind, state AS label, 1 AS count FROM added
      UNION ALL
      SELECT 'event_state' AS kind, state AS label, -1 AS count FROM removed
    ) counted
    WHERE label IS NOT NULL GROUP BY kind, label HAVING sum(count) <> 0;
  ELSE
    INSERT INTO paddle.tallies
    SELECT kind, label, sum(count) FROM (
      SELECT 'event_state' AS kind, state AS label, -1 AS count FROM removed
    ) counted
    WHERE label IS NOT NULL GROUP BY kind, label HAVING sum(count) <> 0;
  END IF;
  RETURN NULL;
END $$;

CREATE FUNCTION paddle.tally_purchases() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF TG_OP = 'INSERT' THEN
    IF NOT EXISTS (SELECT FROM added) THEN RETURN NULL; END IF;
    INSERT INTO paddle.tallies
    SELECT kind, label, sum(count) FROM (
      SELECT 'purchased_plan' AS kind, plan AS label, 1 AS count FROM added WHERE NOT is_refunded
    ) counted
    WHERE label IS NOT NULL GROUP BY kind, label HAVING sum(count) <> 0;
  ELSIF TG_OP = 'TRUNCATE' THEN
    PERFORM paddle.recount();
  ELSIF NOT EXISTS (SELECT FROM removed) THEN
    RETURN NULL;
  ELSIF TG_OP = 'UPDATE' THEN
    INSERT INTO paddle.tallies
    SELECT kind, label, sum(count) FROM (
      SELECT 'purchased_plan' AS kind, plan AS label, 1 AS count FROM added WHERE NOT is_refunded
      UNION ALL
      SELECT 'purchased_plan' AS kind, plan AS label, -1 AS count FROM removed WHERE NOT is_refunded
    ) counted
    WHERE label IS NOT NULL GROUP BY kind, label HAVING sum(count) <> 0;
  ELSE
    INSERT INTO paddle.tallies
    SELECT kind, label, sum(count) FROM (
      SELECT 'purchased_plan' AS kind, plan AS label, -1 AS count FROM removed WHERE NOT is_refunded
    ) counted
    WHERE label IS NOT NULL GROUP BY kind, label HAVING sum(count) <> 0;
  END IF;
  RETURN NULL;
END $$;

CREATE FUNCTION paddle.tally_subscriptions() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF TG_OP = 'INSERT' THEN
    IF NOT EXISTS (SELECT FROM added) THEN RETURN NULL; END IF;
    INSERT INTO paddle.tallies
    SELECT kind, label, sum(count) FROM (
      SELECT 'status' AS kind, status AS label, 1 AS count FROM added
      UNION ALL
      SELECT 'plan', unnest(plans || held_plans), 1 FROM added WHERE is_entitled
    ) counted
    WHERE label IS NOT NULL GROUP BY kind, label HAVING sum(count) <> 0;
  ELSIF TG_OP = 'TRUNCATE' THEN
    PERFORM paddle.recount();
  ELSIF NOT EXISTS (SELECT FROM removed) THEN
    RETURN NULL;
  ELSIF TG_OP = 'UPDATE' THEN
    INSERT INTO paddle.tallies
    SELECT kind, label, sum(count) FROM (
      SELECT 'status' AS kind, status AS label, 1 AS count FROM added
      UNION ALL
      SELECT 'plan', unnest(plans || held_plans), 1 FROM added WHERE is_entitled
      UNION ALL
      SELECT 'status' AS kind, status AS label, -1 AS count FROM removed
      UNION ALL
      SELECT 'plan', unnest(plans || held_plans), -1 FROM removed WHERE is_entitled
    ) counted
    WHERE label IS NOT NULL GROUP BY kind, label HAVING sum(count) <> 0;
  ELSE
    INSERT INTO paddle.tallies
    SELECT kind, label, sum(count) FROM (
      SELECT 'status' AS kind, status AS label, -1 AS count FROM removed
      UNION ALL
      SELECT 'plan', unnest(plans || held_plans), -1 FROM removed WHERE is_entitled
    ) counted
    WHERE label IS NOT NULL GROUP BY kind, label HAVING sum(count) <> 0;
  END IF;
  RETURN NULL;
END $$;

CREATE FUNCTION paddle.text_of(body bytea) RETURNS text
    LANGUAGE plpgsql STABLE STRICT
    AS $$
BEGIN
  RETURN convert_from(body, 'UTF8');
EXCEPTION WHEN character_not_in_repertoire THEN
  RETURN 'hex:' || encode(body, 'hex');
END $$;

CREATE FUNCTION paddle.watch_for_duplicates() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
  accounts text[] := ARRAY(
    SELECT DISTINCT account_id FROM added WHERE subscription_id IS NOT NULL AND account_id IS NOT NULL);
BEGIN
  IF accounts <> '{}' THEN PERFORM paddle.suspect_duplicates(accounts); END IF;
  RETURN NULL;
END $$;

CREATE TABLE paddle.deliveries (
    hour timestamp with time zone NOT NULL,
    outcome text NOT NULL,
    count bigint NOT NULL,
    last_at timestamp with time zone NOT NULL
);

CREATE VIEW paddle.acceptances AS
 SELECT deliveries.hour,
    deliveries.outcome,
    deliveries.count,
    deliveries.last_at
   FROM paddle.deliveries
  WHERE ((deliveries.outcome = ANY (ARRAY['accepted'::text, 'duplicate'::text])) AND (deliveries.last_at <= (statement_timestamp() + '00:01:00'::interval)));

CREATE TABLE paddle.account_plans (
    subscription_id text NOT NULL COLLATE pg_catalog."C",
    plan text NOT NULL,
    account_id text NOT NULL,
    resource text,
    quantity bigint NOT NULL
);

CREATE TABLE paddle.adjustments (
    adjustment_id text NOT NULL COLLATE pg_catalog."C",
    action text NOT NULL,
    status text NOT NULL,
    type text,
    transaction_id text COLLATE pg_catalog."C",
    subscription_id text COLLATE pg_catalog."C",
    customer_id text COLLATE pg_catalog."C",
    amount text,
    currency_code text,
    first_occurred_at timestamp with time zone NOT NULL,
    is_tax_only boolean DEFAULT false NOT NULL,
    line_ids text[]
);

CREATE TABLE paddle.admin_actions (
    "position" bigint NOT NULL,
    acted_at timestamp with time zone DEFAULT now() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    detail jsonb NOT NULL
);

ALTER TABLE paddle.admin_actions ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME paddle.admin_actions_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE paddle.alert_state (
    is_only_row boolean DEFAULT true NOT NULL,
    lease_id uuid,
    free_at timestamp with time zone DEFAULT now() NOT NULL,
    news jsonb,
    outage tstzrange,
    probed_at timestamp with time zone,
    sent_at timestamp with time zone,
    last_error text,
    CONSTRAINT alert_state_is_only_row_check CHECK (is_only_row)
);

CREATE TABLE paddle.events (
    event_id text NOT NULL COLLATE pg_catalog."C",
    event_type text NOT NULL COLLATE pg_catalog."C",
    entity_id text NOT NULL COLLATE pg_catalog."C",
    occurred_at timestamp with time zone NOT NULL,
    received_at timestamp with time zone DEFAULT now() NOT NULL,
    source text NOT NULL,
    body bytea NOT NULL,
    CONSTRAINT events_source_check CHECK ((source = ANY (ARRAY['webhook'::text, 'api'::text, 'snapshot'::text])))
);
ALTER TABLE ONLY paddle.events ALTER COLUMN body SET STORAGE MAIN;
ALTER TABLE ONLY paddle.events ALTER COLUMN body SET COMPRESSION lz4;

CREATE TABLE paddle.flags (
    entity_id text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    subject text NOT NULL COLLATE pg_catalog."C",
    since timestamp with time zone NOT NULL,
    detail text NOT NULL,
    revision text NOT NULL COLLATE pg_catalog."C",
    tokens text[],
    params jsonb DEFAULT '{}'::jsonb NOT NULL
);

CREATE TABLE paddle.links (
    subscription_id text NOT NULL COLLATE pg_catalog."C",
    account_id text,
    resource text,
    linked_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE paddle.outcomes (
    event_id text NOT NULL COLLATE pg_catalog."C",
    event_type text NOT NULL COLLATE pg_catalog."C",
    occurred_at timestamp with time zone NOT NULL,
    subscription_id text COLLATE pg_catalog."C",
    customer_id text COLLATE pg_catalog."C",
    state text NOT NULL COLLATE pg_catalog."C",
    reason text,
    facts text,
    version integer DEFAULT 0 NOT NULL,
    cached_facts text
);

CREATE TABLE paddle.plans (
    plan text NOT NULL,
    includes text[] NOT NULL,
    features jsonb NOT NULL,
    stackable boolean NOT NULL,
    included text[] NOT NULL
);

CREATE TABLE paddle.purchases (
    transaction_id text NOT NULL,
    price_id text NOT NULL,
    product_id text,
    plan text,
    quantity integer NOT NULL,
    customer_id text NOT NULL,
    account_id text,
    resource text,
    purchased_at timestamp with time zone NOT NULL,
    is_refunded boolean NOT NULL,
    is_ignored boolean NOT NULL,
    quantities jsonb NOT NULL,
    line_ids text[] NOT NULL
);

CREATE TABLE paddle.subscriptions (
    subscription_id text NOT NULL,
    customer_id text NOT NULL,
    status text NOT NULL,
    is_entitled boolean NOT NULL,
    plans text[] DEFAULT '{}'::text[] NOT NULL,
    held_plans text[] DEFAULT '{}'::text[] NOT NULL,
    quantities jsonb DEFAULT '{}'::jsonb NOT NULL,
    items jsonb DEFAULT '[]'::jsonb NOT NULL,
    current_period_start timestamp with time zone,
    current_period_end timestamp with time zone,
    scheduled_change_action text,
    scheduled_change_at timestamp with time zone,
    next_billed_at timestamp with time zone,
    paused_at timestamp with time zone,
    canceled_at timestamp with time zone,
    collection_mode text,
    custom_data jsonb,
    account_id text,
    resource text,
    catalog_ids text[] DEFAULT '{}'::text[] NOT NULL,
    first_occurred_at timestamp with time zone,
    last_event_id text NOT NULL,
    last_occurred_at timestamp with time zone NOT NULL,
    started_at timestamp with time zone,
    trial_ends_at timestamp with time zone,
    currency_code text,
    billing_interval text,
    billing_frequency integer,
    past_due_since timestamp with time zone,
    is_ignored boolean DEFAULT false NOT NULL,
    has_had_trial boolean DEFAULT false NOT NULL
);

CREATE VIEW paddle.single_plans AS
 SELECT subscriptions.account_id,
    subscriptions.resource,
    plan.plan,
    subscriptions.subscription_id,
    subscriptions.first_occurred_at
   FROM paddle.subscriptions,
    LATERAL unnest((subscriptions.plans || subscriptions.held_plans)) plan(plan)
  WHERE ((subscriptions.status <> 'canceled'::text) AND (NOT (plan.plan IN ( SELECT p.plan
           FROM paddle.plans p
          WHERE p.stackable))));

CREATE TABLE paddle.suspected_duplicates (
    account_id text NOT NULL
);

CREATE TABLE paddle.tokens (
    token text NOT NULL COLLATE pg_catalog."C",
    account_id text NOT NULL,
    resource text,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE paddle.transactions (
    transaction_id text NOT NULL,
    customer_id text NOT NULL,
    subscription_id text,
    account_id text,
    resource text,
    status text NOT NULL,
    origin text,
    invoice_number text,
    currency_code text,
    total bigint,
    refunded bigint NOT NULL,
    billed_at timestamp with time zone,
    paid_at timestamp with time zone,
    is_one_time boolean NOT NULL,
    awaits_subscription boolean NOT NULL
);

CREATE TABLE paddle.unlisted (
    subscription_id text NOT NULL,
    since timestamp with time zone DEFAULT now() NOT NULL
);

CREATE VIEW paddle.unmapped_items AS
 SELECT s.subscription_id,
    s.status,
    s.last_occurred_at,
    i.price_id,
    i.product_id,
    i.since,
    i.holds
   FROM paddle.subscriptions s,
    LATERAL jsonb_to_recordset(jsonb_path_query_array(s.items, '$[*]?(@."plan" == null)'::jsonpath)) i(price_id text, product_id text, since timestamp with time zone, holds jsonb)
  WHERE (s.items @> '[{"plan": null}]'::jsonb);

CREATE VIEW paddle.concerns AS
 SELECT 'unmapped_price'::text AS kind,
    (prices.price_id COLLATE "C") AS subject,
    prices.since,
    (format('No plan for this price of product %s. %s waiting: %s.'::text, COALESCE(prices.product_id, '(unknown)'::text),
        CASE
            WHEN (prices.transaction_id IS NULL) THEN 'Subscriptions'::text
            ELSE 'Purchases'::text
        END, prices.waiting) || COALESCE(((' It holds '::text || NULLIF(array_to_string(held.held_plans, ', '::text), ''::text)) || '.'::text), ''::text)) AS detail,
    prices.subscription_id,
    prices.revision,
    jsonb_build_object('product_id', prices.product_id, 'waiting', prices.waiting, 'held_plans', held.held_plans, 'transaction_id', prices.transaction_id) AS params
   FROM ( SELECT buyers.price_id,
            min(buyers.product_id) AS product_id,
            min(buyers.since) AS since,
            count(*) AS waiting,
            min((buyers.subscription_id COLLATE "C")) AS subscription_id,
            min(buyers.transaction_id) AS transaction_id,
            (string_agg(buyers.cause, ' '::text ORDER BY (buyers.cause COLLATE "C")) COLLATE "C") AS revision,
            jsonb_agg(DISTINCT buyers.holds) FILTER (WHERE (buyers.holds IS NOT NULL)) AS holds
           FROM ( SELECT unmapped_items.price_id,
                    unmapped_items.product_id,
                    unmapped_items.since,
                    unmapped_items.holds,
                    unmapped_items.subscription_id,
                    NULL::text AS transaction_id,
                    ((unmapped_items.subscription_id || '@'::text) || EXTRACT(epoch FROM unmapped_items.since)) AS cause
                   FROM paddle.unmapped_items
                  WHERE (unmapped_items.status <> 'canceled'::text)
                UNION ALL
                 SELECT purchases.price_id,
                    purchases.product_id,
                    purchases.purchased_at,
                    NULL::jsonb,
                    NULL::text,
                    purchases.transaction_id,
                    purchases.transaction_id
                   FROM paddle.purchases
                  WHERE ((purchases.plan IS NULL) AND (NOT purchases.is_ignored) AND (NOT purchases.is_refunded))) buyers
          GROUP BY buyers.price_id) prices,
    LATERAL ( SELECT ARRAY( SELECT DISTINCT (plan.plan #>> '{}'::text[])
                   FROM jsonb_path_query(prices.holds, '$[*][*]'::jsonpath) plan(plan)
                  ORDER BY (plan.plan #>> '{}'::text[])) AS "array") held(held_plans)
UNION ALL
 SELECT flags.kind,
    flags.subject,
    flags.since,
    flags.detail,
        CASE
            WHEN (flags.kind = 'failed_event'::text) THEN ( SELECT o.subscription_id
               FROM paddle.outcomes o
              WHERE (o.event_id = flags.subject))
            WHEN (NOT (EXISTS ( SELECT
               FROM paddle.transactions
              WHERE (transactions.transaction_id = (flags.entity_id COLLATE "default"))))) THEN flags.entity_id
            ELSE NULL::text
        END AS subscription_id,
    flags.revision,
    flags.params
   FROM paddle.flags
  WHERE (flags.kind <> 'awaited_token'::text)
UNION ALL
 SELECT kind.kind,
    a.adjustment_id AS subject,
    a.first_occurred_at AS since,
    format('A %s of transaction %s (subscription: %s) was approved.'::text, replace(concat_ws(' '::text, a.type, a.action), '_'::text, ' '::text), a.transaction_id, COALESCE(tied.id, 'none'::text)) AS detail,
    tied.id AS subscription_id,
    a.status AS revision,
    jsonb_build_object('action', a.action, 'type', a.type, 'transaction_id', a.transaction_id) AS params
   FROM paddle.adjustments a,
    LATERAL replace(a.action, '_warning'::text, ''::text) kind(kind),
    LATERAL ( SELECT COALESCE(a.subscription_id, ( SELECT min(o.subscription_id) AS min
                   FROM (paddle.events e
                     JOIN paddle.outcomes o USING (event_id))
                  WHERE (e.entity_id = a.transaction_id))) AS id) tied,
    (LATERAL ( SELECT bool_or((p.quantities <> '{}'::jsonb)) AS still_grants,
            bool_and(p.is_ignored) AS are_ignored,
            (COALESCE((a.line_ids <@ array_agg(line_id.line_id)), false) OR COALESCE(( SELECT transactions.is_one_time
                   FROM paddle.transactions
                  WHERE (transactions.transaction_id = (a.transaction_id COLLATE "default"))), false)) AS is_only_purchases
           FROM (paddle.purchases p
             LEFT JOIN LATERAL unnest(p.line_ids) line_id(line_id) ON (true))
          WHERE ((p.transaction_id = (a.transaction_id COLLATE "default")) AND ((a.line_ids IS NULL) OR (line_id.line_id = ANY (a.line_ids))))) purchases
     LEFT JOIN LATERAL ( SELECT subscriptions.is_entitled,
            subscriptions.is_ignored
           FROM paddle.subscriptions
          WHERE (subscriptions.subscription_id = (tied.id COLLATE "default"))
         LIMIT 1) s ON (true))
  WHERE ((a.action = ANY (ARRAY['refund'::text, 'chargeback'::text, 'chargeback_warning'::text])) AND (a.status = 'approved'::text) AND
        CASE
            WHEN (a.action = 'refund'::text) THEN ((NOT a.is_tax_only) AND (purchases.still_grants OR (s.is_entitled AND (NOT purchases.is_only_purchases))))
            ELSE ((COALESCE(purchases.are_ignored, (NOT purchases.is_only_purchases)) AND (purchases.is_only_purchases OR s.is_ignored)) IS NOT TRUE)
        END AND ( SELECT ((count(*) FILTER (WHERE (r.is_reversal AND (adjustments.first_occurred_at >= a.first_occurred_at))) = 0) OR (count(*) FILTER (WHERE r.is_reversal) <= count(*) FILTER (WHERE ((adjustments.action = a.action) AND ((adjustments.status = 'reversed'::text) OR ((adjustments.status = 'approved'::text) AND (ROW(adjustments.first_occurred_at, adjustments.adjustment_id) < ROW(a.first_occurred_at, a.adjustment_id))))))))
           FROM paddle.adjustments,
            LATERAL ( SELECT ((adjustments.action = (a.action || '_reverse'::text)) AND (adjustments.status = 'approved'::text)) AS "?column?") r(is_reversal)
          WHERE (adjustments.transaction_id = a.transaction_id)))
UNION ALL
 SELECT 'duplicate_subscription'::text AS kind,
    ('dup_'::text || "left"(md5((jsonb_build_array(suspect.account_id, duplicates.resource, duplicates.plan))::text), 24)) AS subject,
    duplicates.since,
    format('Account %s pays for %s %s times: %s.'::text, (suspect.account_id || COALESCE(((' ('::text || duplicates.resource) || ')'::text), ''::text)), duplicates.plan, cardinality(duplicates.ids), array_to_string(duplicates.ids[:5], ', '::text)) AS detail,
    duplicates.ids[cardinality(duplicates.ids)] AS subscription_id,
    array_to_string(duplicates.ids, ' '::text) AS revision,
    jsonb_build_object('account_id', suspect.account_id, 'resource', duplicates.resource, 'plan', duplicates.plan, 'subscription_ids', duplicates.ids[:5], 'count', cardinality(duplicates.ids)) AS params
   FROM paddle.suspected_duplicates suspect,
    LATERAL ( SELECT single_plans.resource,
            single_plans.plan,
            array_agg(single_plans.subscription_id ORDER BY (single_plans.subscription_id COLLATE "C")) AS ids,
            max(single_plans.first_occurred_at) AS since
           FROM paddle.single_plans
          WHERE (single_plans.account_id = suspect.account_id)
          GROUP BY single_plans.resource, single_plans.plan
         HAVING (count(*) > 1)) duplicates
UNION ALL
 SELECT 'unpaid'::text AS kind,
    subscriptions.subscription_id AS subject,
    debt.since,
    (
        CASE
            WHEN debt.is_invoiced THEN 'Its invoice is past due, and Paddle never ends such a subscription by itself.'::text
            ELSE 'It has been past due for over 45 days.'::text
        END || ' Access stays.'::text) AS detail,
    subscriptions.subscription_id,
    (EXTRACT(epoch FROM debt.since))::text AS revision,
    jsonb_build_object('is_invoiced', debt.is_invoiced) AS params
   FROM paddle.subscriptions,
    LATERAL ( SELECT COALESCE(subscriptions.past_due_since, subscriptions.last_occurred_at) AS since,
            (NOT (subscriptions.collection_mode IS DISTINCT FROM 'manual'::text)) AS is_invoiced) debt
  WHERE ((subscriptions.status = 'past_due'::text) AND subscriptions.is_entitled AND (
        CASE subscriptions.collection_mode
            WHEN 'manual'::text THEN '-infinity'::timestamp with time zone
            ELSE COALESCE(subscriptions.past_due_since, subscriptions.last_occurred_at)
        END <= (now() - '45 days'::interval)))
UNION ALL
 SELECT 'overdue'::text AS kind,
    subscriptions.subscription_id AS subject,
    LEAST(subscriptions.current_period_end, subscriptions.scheduled_change_at) AS since,
    'Its period or scheduled change ended over a day ago, with no word since. Access stays.'::text AS detail,
    subscriptions.subscription_id,
    (EXTRACT(epoch FROM LEAST(subscriptions.current_period_end, subscriptions.scheduled_change_at)))::text AS revision,
    '{"cause": "period"}'::jsonb AS params
   FROM paddle.subscriptions
  WHERE (subscriptions.is_entitled AND (LEAST(subscriptions.current_period_end, subscriptions.scheduled_change_at) < (now() - '1 day'::interval)) AND (subscriptions.last_occurred_at < (now() - '1 day'::interval)))
UNION ALL
 SELECT 'overdue'::text AS kind,
    subscriptions.subscription_id AS subject,
    subscriptions.scheduled_change_at AS since,
    'It was to resume over a day ago, and is still paused here. It has no access.'::text AS detail,
    subscriptions.subscription_id,
    (EXTRACT(epoch FROM subscriptions.scheduled_change_at))::text AS revision,
    '{"cause": "resume"}'::jsonb AS params
   FROM paddle.subscriptions
  WHERE ((subscriptions.status = 'paused'::text) AND (subscriptions.scheduled_change_action = 'resume'::text) AND (NOT subscriptions.is_ignored) AND (subscriptions.scheduled_change_at < (now() - '1 day'::interval)))
UNION ALL
 SELECT 'overdue'::text AS kind,
    transactions.subscription_id AS subject,
    min(transactions.paid_at) AS since,
    format('Transaction %s paid for it over an hour ago, and no event has described it. It has no access.'::text, min(transactions.transaction_id)) AS detail,
    transactions.subscription_id,
    'undescribed'::text AS revision,
    jsonb_build_object('cause', 'payment', 'transaction_id', min(transactions.transaction_id)) AS params
   FROM paddle.transactions
  WHERE (transactions.awaits_subscription AND (transactions.paid_at < (now() - '01:00:00'::interval)))
  GROUP BY transactions.subscription_id
UNION ALL
 SELECT 'unlisted'::text AS kind,
    unlisted.subscription_id AS subject,
    unlisted.since,
    'The last comparison did not find it at Paddle. Check that the API key is of the right account. Access stays.'::text AS detail,
    unlisted.subscription_id,
    (EXTRACT(epoch FROM unlisted.since))::text AS revision,
    '{}'::jsonb AS params
   FROM (paddle.unlisted
     JOIN paddle.subscriptions USING (subscription_id))
  WHERE subscriptions.is_entitled
UNION ALL
 SELECT 'unlinked'::text AS kind,
    s.subscription_id AS subject,
    s.first_occurred_at AS since,
    format('This %s subscription of customer %s belongs to no account.'::text, s.status, s.customer_id) AS detail,
    s.subscription_id,
    s.customer_id AS revision,
    jsonb_build_object('status', s.status, 'customer_id', s.customer_id) AS params
   FROM paddle.subscriptions s
  WHERE ((s.account_id IS NULL) AND (s.status <> 'canceled'::text) AND (NOT s.is_ignored) AND ((EXISTS ( SELECT
           FROM paddle.tokens)) OR (EXISTS ( SELECT
           FROM paddle.links))) AND (NOT (EXISTS ( SELECT
           FROM paddle.links l
          WHERE (l.subscription_id = s.subscription_id)))) AND (NOT (EXISTS ( SELECT
           FROM paddle.flags
          WHERE ((flags.entity_id = s.subscription_id) AND (flags.kind = 'invalid_token'::text))))))
UNION ALL
 SELECT 'unlinked'::text AS kind,
    t.transaction_id AS subject,
    t.paid_at AS since,
    format('This purchase of customer %s belongs to no account.'::text, t.customer_id) AS detail,
    t.subscription_id,
    t.customer_id AS revision,
    jsonb_build_object('status', 'paid', 'customer_id', t.customer_id) AS params
   FROM paddle.transactions t
  WHERE ((t.transaction_id = ANY (ARRAY( SELECT purchases.transaction_id
           FROM paddle.purchases
          WHERE ((purchases.account_id IS NULL) AND (purchases.quantities <> '{}'::jsonb))))) AND ((EXISTS ( SELECT
           FROM paddle.tokens)) OR (EXISTS ( SELECT
           FROM paddle.links))) AND (NOT (EXISTS ( SELECT
           FROM paddle.links l
          WHERE (l.subscription_id = ANY (ARRAY[t.transaction_id, t.subscription_id]))))) AND (NOT (EXISTS ( SELECT
           FROM paddle.flags
          WHERE ((flags.entity_id = ANY (ARRAY[t.transaction_id, t.subscription_id])) AND (flags.kind = 'invalid_token'::text))))));

CREATE TABLE paddle.dismissals (
    kind text NOT NULL,
    subject text NOT NULL COLLATE pg_catalog."C",
    revision text NOT NULL COLLATE pg_catalog."C",
    note text NOT NULL,
    dismissed_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE VIEW paddle.judged_concerns AS
 SELECT c.kind,
    c.subject,
    c.since,
    c.detail,
    c.subscription_id,
    c.revision,
    c.params,
    md5(c.revision) AS fingerprint,
    COALESCE(( SELECT ((d.revision = c.revision) OR (NOT (EXISTS ( SELECT string_to_table(c.revision, ' '::text) AS string_to_table
                EXCEPT
                 SELECT string_to_table(d.revision, ' '::text) AS string_to_table))))
           FROM paddle.dismissals d
          WHERE ((d.kind = c.kind) AND (d.subject = c.subject))), false) AS is_dismissed
   FROM paddle.concerns c;

CREATE VIEW paddle.attention AS
 SELECT judged_concerns.kind,
    judged_concerns.subject,
    judged_concerns.since,
    judged_concerns.detail,
    judged_concerns.subscription_id,
    judged_concerns.params,
    judged_concerns.fingerprint
   FROM paddle.judged_concerns
  WHERE (NOT judged_concerns.is_dismissed);

CREATE TABLE paddle.beginning (
    is_only_row boolean DEFAULT true NOT NULL,
    installed_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT beginning_is_only_row_check CHECK (is_only_row)
);

CREATE TABLE paddle.catalog (
    paddle_id text NOT NULL COLLATE pg_catalog."C",
    plan text NOT NULL,
    CONSTRAINT paddle_id_starts_pri_or_pro CHECK ((paddle_id ~ '^(pri|pro)_[!-~]{1,251}$'::text)),
    CONSTRAINT plan_is_trimmed_and_short CHECK (((plan = btrim(plan)) AND ((length(plan) >= 1) AND (length(plan) <= 100))))
);

CREATE TABLE paddle.changes (
    "position" bigint NOT NULL,
    changed_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    subscription_id text,
    grant_id text,
    customer_id text,
    account_id text,
    resource text,
    status text,
    is_entitled boolean NOT NULL,
    plans text[] NOT NULL,
    quantities jsonb NOT NULL,
    current_period_end timestamp with time zone,
    previous jsonb,
    transaction_id text,
    price_id text,
    scheduled_change_action text,
    scheduled_change_at timestamp with time zone
);

ALTER TABLE paddle.changes ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME paddle.changes_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE paddle.checks (
    "position" bigint NOT NULL,
    kind text NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    alive_at timestamp with time zone DEFAULT now() NOT NULL,
    finished_at timestamp with time zone,
    error text,
    events_listed integer,
    events_missed integer,
    last_missed_at timestamp with time zone,
    subscriptions_listed integer,
    subscriptions_held integer,
    repaired integer,
    event_types text[],
    CONSTRAINT checks_kind_check CHECK ((kind = ANY (ARRAY['events'::text, 'full'::text, 'import'::text])))
);

ALTER TABLE paddle.checks ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME paddle.checks_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE paddle.console_job_pages (
    job_id text NOT NULL,
    page integer NOT NULL,
    diffs json NOT NULL
);

CREATE TABLE paddle.console_jobs (
    job_id text DEFAULT replace((gen_random_uuid())::text, '-'::text, ''::text) NOT NULL,
    task json NOT NULL,
    alive_at timestamp with time zone DEFAULT now() NOT NULL,
    progress json,
    outcome json,
    "position" bigint NOT NULL
);

ALTER TABLE paddle.console_jobs ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME paddle.console_jobs_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE paddle.console_sign_outs (
    session_id uuid NOT NULL,
    signed_out_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE VIEW paddle.customer_access AS
 SELECT customers.customer_id,
    customers.is_entitled,
    customers.plans
   FROM ( SELECT own.customer_id,
            ( SELECT (f.subscription_id = own.subscription_id)
                   FROM paddle.subscriptions f
                  WHERE (f.customer_id >= own.customer_id)
                  ORDER BY f.customer_id, f.subscription_id
                 LIMIT 1) AS is_leader,
                CASE
                    WHEN ( SELECT (f.subscription_id = own.subscription_id)
                       FROM paddle.subscriptions f
                      WHERE (f.customer_id >= own.customer_id)
                      ORDER BY f.customer_id, f.subscription_id
                     LIMIT 1) THEN (EXISTS ( SELECT
                       FROM ( SELECT subscriptions.quantities
                               FROM paddle.subscriptions
                              WHERE ((subscriptions.customer_id = own.customer_id) AND subscriptions.is_entitled)
                            UNION ALL
                             SELECT purchases.quantities
                               FROM paddle.purchases
                              WHERE ((purchases.customer_id = own.customer_id) AND (purchases.quantities <> '{}'::jsonb))) paid_for))
                    ELSE NULL::boolean
                END AS is_entitled,
                CASE
                    WHEN ( SELECT (f.subscription_id = own.subscription_id)
                       FROM paddle.subscriptions f
                      WHERE (f.customer_id >= own.customer_id)
                      ORDER BY f.customer_id, f.subscription_id
                     LIMIT 1) THEN ARRAY( SELECT plan.plan
                       FROM ( SELECT subscriptions.quantities
                               FROM paddle.subscriptions
                              WHERE ((subscriptions.customer_id = own.customer_id) AND subscriptions.is_entitled)
                            UNION ALL
                             SELECT purchases.quantities
                               FROM paddle.purchases
                              WHERE ((purchases.customer_id = own.customer_id) AND (purchases.quantities <> '{}'::jsonb))) paid_for,
                        LATERAL jsonb_object_keys(
                            CASE jsonb_typeof(paid_for.quantities)
                                WHEN 'object'::text THEN paid_for.quantities
                                ELSE NULL::jsonb
                            END) plan(plan)
                      GROUP BY plan.plan
                      ORDER BY (plan.plan COLLATE "C"))
                    ELSE NULL::text[]
                END AS plans
           FROM paddle.subscriptions own
        UNION ALL
         SELECT own.customer_id,
            (( SELECT ((f.transaction_id = own.transaction_id) AND (f.price_id = own.price_id))
                   FROM paddle.purchases f
                  WHERE (f.customer_id >= own.customer_id)
                  ORDER BY f.customer_id, f.transaction_id, f.price_id
                 LIMIT 1) AND (( SELECT (f.customer_id = own.customer_id)
                   FROM paddle.subscriptions f
                  WHERE (f.customer_id >= own.customer_id)
                  ORDER BY f.customer_id
                 LIMIT 1) IS NOT TRUE)) AS is_leader,
                CASE
                    WHEN (( SELECT ((f.transaction_id = own.transaction_id) AND (f.price_id = own.price_id))
                       FROM paddle.purchases f
                      WHERE (f.customer_id >= own.customer_id)
                      ORDER BY f.customer_id, f.transaction_id, f.price_id
                     LIMIT 1) AND (( SELECT (f.customer_id = own.customer_id)
                       FROM paddle.subscriptions f
                      WHERE (f.customer_id >= own.customer_id)
                      ORDER BY f.customer_id
                     LIMIT 1) IS NOT TRUE)) THEN (EXISTS ( SELECT
                       FROM ( SELECT subscriptions.quantities
                               FROM paddle.subscriptions
                              WHERE ((subscriptions.customer_id = own.customer_id) AND subscriptions.is_entitled)
                            UNION ALL
                             SELECT purchases.quantities
                               FROM paddle.purchases
                              WHERE ((purchases.customer_id = own.customer_id) AND (purchases.quantities <> '{}'::jsonb))) paid_for))
                    ELSE NULL::boolean
                END AS is_entitled,
                CASE
                    WHEN (( SELECT ((f.transaction_id = own.transaction_id) AND (f.price_id = own.price_id))
                       FROM paddle.purchases f
                      WHERE (f.customer_id >= own.customer_id)
                      ORDER BY f.customer_id, f.transaction_id, f.price_id
                     LIMIT 1) AND (( SELECT (f.customer_id = own.customer_id)
                       FROM paddle.subscriptions f
                      WHERE (f.customer_id >= own.customer_id)
                      ORDER BY f.customer_id
                     LIMIT 1) IS NOT TRUE)) THEN ARRAY( SELECT plan.plan
                       FROM ( SELECT subscriptions.quantities
                               FROM paddle.subscriptions
                              WHERE ((subscriptions.customer_id = own.customer_id) AND subscriptions.is_entitled)
                            UNION ALL
                             SELECT purchases.quantities
                               FROM paddle.purchases
                              WHERE ((purchases.customer_id = own.customer_id) AND (purchases.quantities <> '{}'::jsonb))) paid_for,
                        LATERAL jsonb_object_keys(
                            CASE jsonb_typeof(paid_for.quantities)
                                WHEN 'object'::text THEN paid_for.quantities
                                ELSE NULL::jsonb
                            END) plan(plan)
                      GROUP BY plan.plan
                      ORDER BY (plan.plan COLLATE "C"))
                    ELSE NULL::text[]
                END AS plans
           FROM paddle.purchases own) customers
  WHERE customers.is_leader;

CREATE TABLE paddle.customer_terms (
    customer_id text NOT NULL COLLATE pg_catalog."C",
    term text NOT NULL COLLATE pg_catalog."C",
    is_email boolean NOT NULL,
    name_words text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE paddle.customers (
    customer_id text NOT NULL,
    email text,
    name text,
    status text
);

CREATE TABLE paddle.disk (
    is_only_row boolean DEFAULT true NOT NULL,
    is_full boolean DEFAULT false NOT NULL,
    CONSTRAINT disk_is_only_row_check CHECK (is_only_row)
);

CREATE VIEW paddle.ended_checks AS
 SELECT checks."position",
    checks.kind,
    checks.started_at,
    checks.finished_at,
    COALESCE(checks.error,
        CASE
            WHEN (checks.finished_at IS NULL) THEN 'Its process stopped halfway.'::text
            ELSE NULL::text
        END) AS error,
    (GREATEST(checks.started_at, checks.finished_at) <= (statement_timestamp() + '00:01:00'::interval)) AS has_sound_time,
    checks.events_listed,
    checks.events_missed,
    checks.subscriptions_listed,
    checks.subscriptions_held,
    checks.repaired
   FROM paddle.checks
  WHERE ((checks.kind <> 'import'::text) AND ((checks.error IS NOT NULL) OR (checks.finished_at IS NOT NULL) OR ((checks.alive_at < (statement_timestamp() - '00:01:00'::interval)) OR (checks.alive_at > (statement_timestamp() + '00:01:00'::interval)))));

CREATE TABLE paddle.granted_plans (
    grant_id text NOT NULL COLLATE pg_catalog."C",
    plan text NOT NULL,
    account_id text NOT NULL,
    resource text,
    quantity bigint NOT NULL,
    ends_at timestamp with time zone NOT NULL
);

CREATE VIEW paddle.holdings AS
 SELECT sources.account_id,
    sources.resource,
    sources.plan,
    sources.quantity,
    sources.source_id,
    sources.ends_at
   FROM ( SELECT account_plans.account_id,
            account_plans.resource,
            account_plans.plan,
            account_plans.quantity,
            account_plans.subscription_id AS source_id,
            'infinity'::timestamp with time zone AS ends_at
           FROM paddle.account_plans
        UNION ALL
         SELECT granted_plans.account_id,
            granted_plans.resource,
            granted_plans.plan,
            granted_plans.quantity,
            granted_plans.grant_id,
            granted_plans.ends_at
           FROM paddle.granted_plans) sources
  WHERE (sources.ends_at > statement_timestamp());

CREATE VIEW paddle.entitlements AS
 SELECT shares.account_id,
    shares.resource,
    shares.plan,
    shares.quantity
   FROM ( SELECT own.account_id,
            own.resource,
            own.plan,
            ( SELECT (p.subscription_id = own.subscription_id)
                   FROM paddle.account_plans p
                  WHERE (ROW(p.account_id, p.plan, COALESCE(p.resource, ''::text)) >= ROW(own.account_id, own.plan, COALESCE(own.resource, ''::text)))
                  ORDER BY p.account_id, p.plan, COALESCE(p.resource, ''::text), p.subscription_id
                 LIMIT 1) AS is_leader,
                CASE
                    WHEN ( SELECT (p.subscription_id = own.subscription_id)
                       FROM paddle.account_plans p
                      WHERE (ROW(p.account_id, p.plan, COALESCE(p.resource, ''::text)) >= ROW(own.account_id, own.plan, COALESCE(own.resource, ''::text)))
                      ORDER BY p.account_id, p.plan, COALESCE(p.resource, ''::text), p.subscription_id
                     LIMIT 1) THEN ( SELECT (LEAST(sum(h.quantity), (2147483647)::numeric))::integer AS "least"
                       FROM paddle.holdings h
                      WHERE ((h.account_id = own.account_id) AND (h.plan = own.plan) AND (COALESCE(h.resource, ''::text) = COALESCE(own.resource, ''::text))))
                    ELSE NULL::integer
                END AS quantity
           FROM paddle.account_plans own
        UNION ALL
         SELECT own.account_id,
            own.resource,
            own.plan,
            ((own.ends_at > statement_timestamp()) AND ( SELECT (g.grant_id = own.grant_id)
                   FROM paddle.granted_plans g
                  WHERE (ROW(g.account_id, g.plan, COALESCE(g.resource, ''::text)) <= ROW(own.account_id, own.plan, COALESCE(own.resource, ''::text)))
                  ORDER BY g.account_id DESC, g.plan DESC, COALESCE(g.resource, ''::text) DESC, g.ends_at DESC, g.grant_id DESC
                 LIMIT 1) AND (( SELECT ((p.account_id = own.account_id) AND (p.plan = own.plan) AND (COALESCE(p.resource, ''::text) = COALESCE(own.resource, ''::text)))
                   FROM paddle.account_plans p
                  WHERE (ROW(p.account_id, p.plan, COALESCE(p.resource, ''::text)) >= ROW(own.account_id, own.plan, COALESCE(own.resource, ''::text)))
                  ORDER BY p.account_id, p.plan, COALESCE(p.resource, ''::text)
                 LIMIT 1) IS NOT TRUE)) AS is_leader,
                CASE
                    WHEN ((own.ends_at > statement_timestamp()) AND ( SELECT (g.grant_id = own.grant_id)
                       FROM paddle.granted_plans g
                      WHERE (ROW(g.account_id, g.plan, COALESCE(g.resource, ''::text)) <= ROW(own.account_id, own.plan, COALESCE(own.resource, ''::text)))
                      ORDER BY g.account_id DESC, g.plan DESC, COALESCE(g.resource, ''::text) DESC, g.ends_at DESC, g.grant_id DESC
                     LIMIT 1) AND (( SELECT ((p.account_id = own.account_id) AND (p.plan = own.plan) AND (COALESCE(p.resource, ''::text) = COALESCE(own.resource, ''::text)))
                       FROM paddle.account_plans p
                      WHERE (ROW(p.account_id, p.plan, COALESCE(p.resource, ''::text)) >= ROW(own.account_id, own.plan, COALESCE(own.resource, ''::text)))
                      ORDER BY p.account_id, p.plan, COALESCE(p.resource, ''::text)
                     LIMIT 1) IS NOT TRUE)) THEN ( SELECT (LEAST(sum(h.quantity), (2147483647)::numeric))::integer AS "least"
                       FROM paddle.holdings h
                      WHERE ((h.account_id = own.account_id) AND (h.plan = own.plan) AND (COALESCE(h.resource, ''::text) = COALESCE(own.resource, ''::text))))
                    ELSE NULL::integer
                END AS quantity
           FROM paddle.granted_plans own) shares
  WHERE ((shares.plan <> ''::text) AND shares.is_leader);

CREATE TABLE paddle.erasures (
    entity_id text NOT NULL COLLATE pg_catalog."C",
    customer_id text NOT NULL COLLATE pg_catalog."C",
    erased_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE VIEW paddle.event_states AS
 SELECT placed.event_id,
    placed.subscription_id,
    COALESCE(o.state, 'pending'::text) AS state,
    o.reason
   FROM (( SELECT events.event_id,
            events.entity_id AS subscription_id,
            ((events.event_type ~~ 'subscription.%'::text) AND (events.entity_id <> events.event_id)) AS is_here,
            false AS only_if_pending
           FROM paddle.events
        UNION ALL
         SELECT outcomes.event_id,
            outcomes.subscription_id,
            (outcomes.event_type !~~ 'subscription.%'::text),
            false
           FROM paddle.outcomes
        UNION ALL
         SELECT events.event_id,
            NULL::text,
            ((events.event_type !~~ 'subscription.%'::text) OR (events.entity_id = events.event_id)),
            (events.event_type !~~ 'subscription.%'::text)
           FROM paddle.events) placed
     LEFT JOIN paddle.outcomes o USING (event_id))
  WHERE (placed.is_here AND ((NOT placed.only_if_pending) OR (o.state IS NULL)));

CREATE TABLE paddle.grants (
    grant_id text DEFAULT ('grant_'::text || replace((gen_random_uuid())::text, '-'::text, ''::text)) NOT NULL COLLATE pg_catalog."C",
    account_id text NOT NULL,
    resource text,
    plan text NOT NULL,
    quantity bigint DEFAULT 1 NOT NULL,
    reason text NOT NULL,
    starts_at timestamp with time zone DEFAULT now() NOT NULL,
    ends_at timestamp with time zone NOT NULL,
    is_end_announced boolean DEFAULT false NOT NULL
);

CREATE TABLE paddle.idempotency_keys (
    key text NOT NULL COLLATE pg_catalog."C",
    request_hash text NOT NULL,
    claimed_at timestamp with time zone DEFAULT now() NOT NULL,
    result json
);

CREATE TABLE paddle.ignored (
    paddle_id text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE paddle.import_bookmark (
    is_only_row boolean DEFAULT true NOT NULL,
    transaction_id text NOT NULL,
    started_at timestamp with time zone NOT NULL,
    CONSTRAINT import_bookmark_is_only_row_check CHECK (is_only_row)
);

CREATE TABLE paddle.installation (
    is_only_row boolean DEFAULT true NOT NULL,
    environment text NOT NULL,
    CONSTRAINT installation_environment_check CHECK ((environment = ANY (ARRAY['sandbox'::text, 'production'::text]))),
    CONSTRAINT installation_is_only_row_check CHECK (is_only_row)
);

CREATE TABLE paddle.migrations (
    id integer NOT NULL,
    "timestamp" bigint NOT NULL,
    name character varying NOT NULL
);

CREATE SEQUENCE paddle.migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE paddle.migrations_id_seq OWNED BY paddle.migrations.id;

CREATE TABLE paddle.noted_items (
    kind text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    revision text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE paddle.set_aside (
    entity_id text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL,
    error text NOT NULL,
    CONSTRAINT set_aside_cause_check CHECK ((cause = ANY (ARRAY['locked'::text, 'refused'::text])))
);

CREATE TABLE paddle.versions (
    event_type text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL
);

CREATE VIEW paddle.outdated_events AS
 SELECT o.event_id,
    v.event_type,
    v.version AS wanted_version
   FROM paddle.versions v,
    LATERAL ( SELECT outcomes.event_id
           FROM paddle.outcomes
          WHERE ((outcomes.event_type = v.event_type) AND (outcomes.version < v.version))
         OFFSET 0) o
  WHERE (NOT (o.event_id IN ( SELECT events.event_id
           FROM paddle.events
          WHERE (events.entity_id = ANY (ARRAY( SELECT set_aside.entity_id
                   FROM paddle.set_aside))))));

CREATE TABLE paddle.price_sightings (
    price_id text NOT NULL,
    product_id text,
    entity_id text NOT NULL COLLATE pg_catalog."C",
    seen_on date NOT NULL
);

ALTER TABLE ONLY paddle.price_sightings REPLICA IDENTITY FULL;

CREATE TABLE paddle.push_state (
    is_only_row boolean DEFAULT true NOT NULL,
    pushed_position bigint DEFAULT 0 NOT NULL,
    last_error text,
    failures integer DEFAULT 0 NOT NULL,
    lease_id uuid,
    free_at timestamp with time zone DEFAULT now() NOT NULL,
    feed_id uuid DEFAULT gen_random_uuid() NOT NULL,
    CONSTRAINT push_state_is_only_row_check CHECK (is_only_row)
);

CREATE TABLE paddle.queue (
    is_background boolean DEFAULT false NOT NULL,
    "position" bigint NOT NULL,
    entity_id text NOT NULL COLLATE pg_catalog."C",
    event_id text COLLATE pg_catalog."C",
    queued_at timestamp with time zone DEFAULT now() NOT NULL,
    retry_at timestamp with time zone
);

ALTER TABLE paddle.queue ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME paddle.queue_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE paddle.redactions (
    event_id text NOT NULL COLLATE pg_catalog."C",
    customer_id text NOT NULL COLLATE pg_catalog."C",
    body_sha256 bytea NOT NULL,
    redacted_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE VIEW paddle.refusals AS
 SELECT deliveries.hour,
    deliveries.outcome,
    deliveries.count,
    deliveries.last_at,
    (deliveries.outcome = ANY (ARRAY['missing_signature'::text, 'malformed_signature'::text, 'paddle_classic'::text])) AS is_unsigned
   FROM paddle.deliveries
  WHERE ((deliveries.outcome <> ALL (ARRAY['accepted'::text, 'duplicate'::text])) AND (deliveries.last_at <= (statement_timestamp() + '00:01:00'::interval)));

CREATE TABLE paddle.running_reprojections (
    run_id uuid NOT NULL,
    alive_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE VIEW paddle.standing_refusals AS
 WITH cleared AS MATERIALIZED (
         SELECT GREATEST('-infinity'::timestamp with time zone, ( SELECT acceptances.last_at
                   FROM paddle.acceptances
                  ORDER BY acceptances.hour DESC, acceptances.last_at DESC
                 LIMIT 1), ( SELECT (ended_checks.started_at - '00:05:00'::interval)
                   FROM paddle.ended_checks
                  WHERE ((ended_checks.error IS NULL) AND ended_checks.has_sound_time AND ((ended_checks.events_missed = 0) OR (ended_checks.events_missed IS NULL)))
                  ORDER BY ended_checks."position" DESC
                 LIMIT 1)) AS at
        )
 SELECT refusals.outcome,
    max(refusals.last_at) AS last_at
   FROM paddle.refusals
  WHERE ((NOT refusals.is_unsigned) AND (refusals.hour > ( SELECT (cleared.at - '01:00:00'::interval)
           FROM cleared)) AND (refusals.last_at > ( SELECT cleared.at
           FROM cleared)))
  GROUP BY refusals.outcome;

CREATE TABLE paddle.tallies (
    kind text NOT NULL,
    label text NOT NULL COLLATE pg_catalog."C",
    count bigint NOT NULL
);

ALTER TABLE ONLY paddle.tallies REPLICA IDENTITY FULL;

CREATE VIEW paddle.totals AS
 SELECT tallies.kind,
    tallies.label,
    (sum(tallies.count))::bigint AS count
   FROM paddle.tallies
  GROUP BY tallies.kind, tallies.label
 HAVING (sum(tallies.count) <> (0)::numeric);

CREATE VIEW paddle.status AS
 WITH passed AS NOT MATERIALIZED (
         SELECT ended_checks."position",
            ended_checks.kind,
            ended_checks.started_at,
            ended_checks.finished_at,
            ended_checks.error,
            ended_checks.has_sound_time,
            ended_checks.events_listed,
            ended_checks.events_missed,
            ended_checks.subscriptions_listed,
            ended_checks.subscriptions_held,
            ended_checks.repaired
           FROM paddle.ended_checks
          WHERE ((ended_checks.error IS NULL) AND ended_checks.has_sound_time)
        ), figures AS MATERIALIZED (
         SELECT statement_timestamp() AS as_of,
            (settled.total + work.events) AS events_received,
            (jsonb_build_object('pending', work.events, 'applied', 0, 'unmapped', 0, 'ignored', 0, 'failed', 0) || settled.by_state) AS events,
            work.total AS queued,
            work.oldest_at AS oldest_pending_at,
            ( SELECT acceptances.last_at
                   FROM paddle.acceptances
                  ORDER BY acceptances.hour DESC, acceptances.last_at DESC
                 LIMIT 1) AS last_accepted_at,
            ( SELECT COALESCE(jsonb_object_agg(r.outcome, r.count), '{}'::jsonb) AS "coalesce"
                   FROM ( SELECT refusals.outcome,
                            sum(refusals.count) AS count
                           FROM paddle.refusals
                          WHERE (refusals.hour > (statement_timestamp() - '24:00:00'::interval))
                          GROUP BY refusals.outcome) r) AS refusals,
            ( SELECT COALESCE(jsonb_object_agg(a.kind, a.count), '{}'::jsonb) AS "coalesce"
                   FROM ( SELECT attention.kind,
                            count(*) AS count
                           FROM paddle.attention
                          GROUP BY attention.kind) a) AS attention,
            push.backlog AS push_backlog,
            push.oldest_at AS oldest_unpushed_at,
            push.last_error AS push_error,
            checked.finished_at AS last_check_at,
            checked.events_listed,
            checked.events_missed,
            ( SELECT max(checks.last_missed_at) AS max
                   FROM paddle.checks
                  WHERE (checks.last_missed_at <= (statement_timestamp() + '00:01:00'::interval))) AS last_missed_at,
            compared.finished_at AS last_comparison_at,
            compared.subscriptions_listed,
            compared.subscriptions_held,
            compared.repaired AS subscriptions_repaired,
            COALESCE(( SELECT ended_checks.error
                   FROM paddle.ended_checks
                  ORDER BY ended_checks."position" DESC
                 LIMIT 1), ( SELECT ended_checks.error
                   FROM paddle.ended_checks
                  WHERE (ended_checks.kind = 'full'::text)
                  ORDER BY ended_checks."position" DESC
                 LIMIT 1)) AS check_error
           FROM ((((( SELECT (COALESCE(sum(totals.count), (0)::numeric))::bigint AS total,
                    COALESCE(jsonb_object_agg(totals.label, totals.count), '{}'::jsonb) AS by_state
                   FROM paddle.totals
                  WHERE (totals.kind = 'event_state'::text)) settled
             CROSS JOIN ( SELECT count(*) AS total,
                    min(q.queued_at) AS oldest_at,
                    count(DISTINCT q.event_id) FILTER (WHERE (( SELECT true
                           FROM paddle.outcomes o
                          WHERE (o.event_id = q.event_id)) IS NULL)) AS events
                   FROM paddle.queue q) work)
             LEFT JOIN ( SELECT push_state.last_error,
                    ( SELECT count(*) AS count
                           FROM paddle.changes
                          WHERE (changes."position" > push_state.pushed_position)) AS backlog,
                    ( SELECT changes.changed_at
                           FROM paddle.changes
                          WHERE (changes."position" > push_state.pushed_position)
                          ORDER BY changes."position"
                         LIMIT 1) AS oldest_at
                   FROM paddle.push_state
                 LIMIT 1) push ON (true))
             LEFT JOIN ( SELECT passed."position",
                    passed.kind,
                    passed.started_at,
                    passed.finished_at,
                    passed.error,
                    passed.has_sound_time,
                    passed.events_listed,
                    passed.events_missed,
                    passed.subscriptions_listed,
                    passed.subscriptions_held,
                    passed.repaired
                   FROM passed
                  ORDER BY passed."position" DESC
                 LIMIT 1) checked ON (true))
             LEFT JOIN ( SELECT passed."position",
                    passed.kind,
                    passed.started_at,
                    passed.finished_at,
                    passed.error,
                    passed.has_sound_time,
                    passed.events_listed,
                    passed.events_missed,
                    passed.subscriptions_listed,
                    passed.subscriptions_held,
                    passed.repaired
                   FROM passed
                  WHERE (passed.kind = 'full'::text)
                  ORDER BY passed."position" DESC
                 LIMIT 1) compared ON (true))
        ), refused AS (
         SELECT refusals.outcome,
            sum(refusals.count) AS count
           FROM paddle.refusals,
            figures figures_1
          WHERE ((NOT refusals.is_unsigned) AND (refusals.hour > (figures_1.last_missed_at - '01:00:00'::interval)) AND (refusals.last_at >= figures_1.last_missed_at))
          GROUP BY refusals.outcome
        ), remedies(outcome, remedy) AS (
         VALUES ('bad_envelope'::text,'The body is signed, but it is not a Paddle event.'::text), ('incomplete_request'::text,'The request broke off, or its headers are malformed.'::text), ('wrong_secret'::text,'The signature does not match. PADDLE_WEBHOOK_SECRET must be this destination''s key.'::text), ('clock_skew'::text,'The secret is right, but the timestamp is out of tolerance. Check the server''s clock.'::text), ('wrong_path'::text,'It came to the wrong path, or not as a POST. The destination''s URL must end in /paddle/webhook.'::text), ('too_large'::text,'The body is over the limit of 2 MiB.'::text), ('error'::text,'The event was not stored. The service''s log has the cause.'::text), ('no_secret'::text,'PADDLE_WEBHOOK_SECRET is not set.'::text), ('database_unavailable'::text,'The database did not take the event. Check PostgreSQL and its disk.'::text), ('overloaded'::text,'Too many events are waiting. Check how fast PostgreSQL commits.'::text)
        ), failing AS MATERIALIZED (
         SELECT jsonb_agg(standing_refusals.outcome ORDER BY standing_refusals.last_at DESC) AS causes,
            string_agg(concat(standing_refusals.outcome, ': ', remedies.remedy), ' '::text ORDER BY standing_refusals.last_at DESC) AS remedies
           FROM (paddle.standing_refusals
             LEFT JOIN remedies USING (outcome))
        ), rules(rank, is_alarm, code, holds, params, reason) AS (
         SELECT rule.column1,
            rule.column2,
            rule.column3,
            rule.column4,
            rule.column5,
            rule.column6
           FROM figures figures_1,
            failing,
            LATERAL ( VALUES (1,true,'database_read_only'::text,
                        CASE
                            WHEN (current_setting('default_transaction_read_only'::text) = 'on'::text) THEN (EXISTS ( SELECT
                               FROM pg_settings
                              WHERE ((pg_settings.name = 'default_transaction_read_only'::text) AND (pg_settings.source <> ALL (ARRAY['user'::text, 'database user'::text, 'client'::text, 'session'::text])))))
                            ELSE NULL::boolean
                        END,'{}'::jsonb,('The database is read-only, so no event can be stored. '::text || 'Connect to the primary, or turn default_transaction_read_only off.'::text)), (2,true,'disk_full'::text,( SELECT disk.is_full
                           FROM paddle.disk),'{}'::jsonb,'The database''s disk is full or failing, so no event can be stored. Make room on it.'::text), (3,true,'deliveries_failing'::text,(failing.causes IS NOT NULL),jsonb_build_object('causes', failing.causes),('Deliveries were refused, and none has been accepted since. '::text || failing.remedies)), (4,true,'needs_attention'::text,(figures_1.attention <> '{}'::jsonb),jsonb_build_object('kinds', figures_1.attention),( SELECT (('On the attention list: '::text || string_agg(format('%s (%s)'::text, jsonb_each_text.key, jsonb_each_text.value), ', '::text ORDER BY jsonb_each_text.key)) || '. Run "paddle-ledger attention" to see each.'::text)
                           FROM jsonb_each_text(figures_1.attention) jsonb_each_text(key, value))), (5,true,'work_stalled'::text,((figures_1.oldest_pending_at < (figures_1.as_of - '00:01:00'::interval)) OR (figures_1.oldest_pending_at > (figures_1.as_of + '00:01:00'::interval))),'{}'::jsonb,'Work has been pending for over a minute. Check that a projector is running.'::text), (6,true,'push_stalled'::text,((figures_1.oldest_unpushed_at < (figures_1.as_of - '00:01:00'::interval)) OR (figures_1.oldest_unpushed_at > (figures_1.as_of + '00:01:00'::interval))),jsonb_build_object('error', figures_1.push_error),(('Changes have waited for over a minute to be pushed to CHANGES_URL. '::text || 'If push is no longer wanted, run DELETE FROM paddle.push_state. '::text) || COALESCE(('The last try failed: '::text || figures_1.push_error), 'Otherwise, start a projector with it set.'::text))), (7,true,'webhooks_missed'::text,(figures_1.last_missed_at > COALESCE(figures_1.last_accepted_at, '-infinity'::timestamp with time zone)),( SELECT jsonb_build_object('refusals', COALESCE(jsonb_object_agg(refused.outcome, refused.count), '{}'::jsonb)) AS jsonb_build_object
                           FROM refused),('An event never came by webhook, and no webhook has been accepted since. '::text || COALESCE(( SELECT (('The likely cause is that deliveries were refused: '::text || string_agg(format('%s (%s)'::text, refused.outcome, refused.count), ', '::text ORDER BY refused.count DESC, refused.outcome)) || '.'::text)
                           FROM refused), ('None was refused either, so check that Paddle''s destination is active and has the right URL, '::text || 'and that no proxy drops its signature.'::text)))), (8,false,'check_failed'::text,(figures_1.check_error IS NOT NULL),jsonb_build_object('error', figures_1.check_error),('The last check against Paddle failed: '::text || figures_1.check_error)), (9,false,'never_checked'::text,((figures_1.check_error IS NULL) AND (figures_1.last_check_at IS NULL)),'{}'::jsonb,'No check against Paddle has finished yet. Run "paddle-ledger reconcile".'::text), (10,false,'check_too_old'::text,((figures_1.check_error IS NULL) AND (figures_1.last_check_at < (figures_1.as_of - '01:00:00'::interval))),'{}'::jsonb,'The last check against Paddle is over an hour old. Run "paddle-ledger reconcile".'::text), (11,false,'never_compared'::text,((figures_1.check_error IS NULL) AND (figures_1.last_check_at IS NOT NULL) AND (figures_1.last_comparison_at IS NULL)),'{}'::jsonb,'The subscriptions have not been compared with Paddle''s yet. Run "paddle-ledger reconcile".'::text), (12,false,'comparison_too_old'::text,((figures_1.check_error IS NULL) AND (figures_1.last_comparison_at < (figures_1.as_of - '2 days'::interval))),'{}'::jsonb,'The last comparison with Paddle is over two days old. Run "paddle-ledger reconcile".'::text)) rule
        ), found AS (
         SELECT
                CASE
                    WHEN bool_or(rules.is_alarm) THEN 'attention'::text
                    WHEN (count(*) > 0) THEN 'unverified'::text
                    ELSE 'ok'::text
                END AS verdict,
            COALESCE(array_agg(rules.reason ORDER BY rules.rank), '{}'::text[]) AS reasons,
            COALESCE(bool_and(rules.is_alarm), true) AS is_verified,
            COALESCE(jsonb_agg(jsonb_build_object('code', rules.code, 'params', rules.params) ORDER BY rules.rank), '[]'::jsonb) AS findings
           FROM rules
          WHERE rules.holds
        )
 SELECT found.verdict,
    found.reasons,
    found.is_verified,
    figures.as_of,
    figures.events_received,
    figures.events,
    figures.queued,
    figures.oldest_pending_at,
    figures.last_accepted_at,
    figures.refusals,
    figures.attention,
    figures.push_backlog,
    figures.oldest_unpushed_at,
    figures.push_error,
    figures.last_check_at,
    figures.events_listed,
    figures.events_missed,
    figures.last_missed_at,
    figures.last_comparison_at,
    figures.subscriptions_listed,
    figures.subscriptions_held,
    figures.subscriptions_repaired,
    figures.check_error,
    found.findings,
    ( SELECT count(*) AS count
           FROM paddle.outdated_events) AS outdated_events,
    ( SELECT COALESCE(sum(checks.events_missed), (0)::bigint) AS "coalesce"
           FROM paddle.checks
          WHERE ((checks.events_missed > 0) AND ((checks.finished_at >= (figures.as_of - '24:00:00'::interval)) AND (checks.finished_at <= (figures.as_of + '00:01:00'::interval))))) AS recent_events_missed
   FROM figures,
    found;

CREATE VIEW paddle.subscription_items AS
 SELECT s.subscription_id,
    i.price_id,
    i.product_id,
    i.quantity,
    i.plan,
    i.product_name,
    i.price_name,
    i.list_amount,
    i.list_currency_code
   FROM paddle.subscriptions s,
    LATERAL jsonb_to_recordset(s.items) i(price_id text, product_id text, quantity integer, plan text, product_name text, price_name text, list_amount bigint, list_currency_code text);

CREATE TABLE paddle.token_key (
    is_only_row boolean DEFAULT true NOT NULL,
    key bytea NOT NULL,
    CONSTRAINT token_key_is_only_row_check CHECK (is_only_row)
);

ALTER TABLE ONLY paddle.migrations ALTER COLUMN id SET DEFAULT nextval('paddle.migrations_id_seq'::regclass);

ALTER TABLE ONLY paddle.migrations
    ADD CONSTRAINT "PK_8c82d7f526340ab734260ea46be" PRIMARY KEY (id);

ALTER TABLE ONLY paddle.account_plans
    ADD CONSTRAINT account_plans_pkey PRIMARY KEY (subscription_id, plan);

ALTER TABLE ONLY paddle.adjustments
    ADD CONSTRAINT adjustments_pkey PRIMARY KEY (adjustment_id);

ALTER TABLE ONLY paddle.admin_actions
    ADD CONSTRAINT admin_actions_pkey PRIMARY KEY ("position");

ALTER TABLE ONLY paddle.alert_state
    ADD CONSTRAINT alert_state_pkey PRIMARY KEY (is_only_row);

ALTER TABLE ONLY paddle.beginning
    ADD CONSTRAINT beginning_pkey PRIMARY KEY (is_only_row);

ALTER TABLE ONLY paddle.catalog
    ADD CONSTRAINT catalog_pkey PRIMARY KEY (paddle_id);

ALTER TABLE ONLY paddle.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY ("position");

ALTER TABLE ONLY paddle.checks
    ADD CONSTRAINT checks_pkey PRIMARY KEY ("position");

ALTER TABLE ONLY paddle.console_job_pages
    ADD CONSTRAINT console_job_pages_pkey PRIMARY KEY (job_id, page);

ALTER TABLE ONLY paddle.console_jobs
    ADD CONSTRAINT console_jobs_pkey PRIMARY KEY (job_id);

ALTER TABLE ONLY paddle.console_jobs
    ADD CONSTRAINT console_jobs_position_key UNIQUE ("position");

ALTER TABLE ONLY paddle.console_sign_outs
    ADD CONSTRAINT console_sign_outs_pkey PRIMARY KEY (session_id);

ALTER TABLE ONLY paddle.customer_terms
    ADD CONSTRAINT customer_terms_pkey PRIMARY KEY (customer_id, term);

ALTER TABLE ONLY paddle.customers
    ADD CONSTRAINT customers_pkey PRIMARY KEY (customer_id);

ALTER TABLE ONLY paddle.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (hour, outcome);

ALTER TABLE ONLY paddle.disk
    ADD CONSTRAINT disk_pkey PRIMARY KEY (is_only_row);

ALTER TABLE ONLY paddle.dismissals
    ADD CONSTRAINT dismissals_pkey PRIMARY KEY (kind, subject);

ALTER TABLE ONLY paddle.erasures
    ADD CONSTRAINT erasures_pkey PRIMARY KEY (entity_id);

ALTER TABLE ONLY paddle.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (event_id);

ALTER TABLE ONLY paddle.flags
    ADD CONSTRAINT flags_pkey PRIMARY KEY (entity_id, kind, subject);

ALTER TABLE ONLY paddle.granted_plans
    ADD CONSTRAINT granted_plans_pkey PRIMARY KEY (grant_id, plan);

ALTER TABLE ONLY paddle.grants
    ADD CONSTRAINT grants_pkey PRIMARY KEY (grant_id);

ALTER TABLE ONLY paddle.idempotency_keys
    ADD CONSTRAINT idempotency_keys_pkey PRIMARY KEY (key);

ALTER TABLE ONLY paddle.ignored
    ADD CONSTRAINT ignored_pkey PRIMARY KEY (paddle_id);

ALTER TABLE ONLY paddle.import_bookmark
    ADD CONSTRAINT import_bookmark_pkey PRIMARY KEY (is_only_row);

ALTER TABLE ONLY paddle.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (is_only_row);

ALTER TABLE ONLY paddle.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (subscription_id);

ALTER TABLE ONLY paddle.noted_items
    ADD CONSTRAINT noted_items_pkey PRIMARY KEY (kind, subject);

ALTER TABLE ONLY paddle.outcomes
    ADD CONSTRAINT outcomes_pkey PRIMARY KEY (event_id);

ALTER TABLE ONLY paddle.plans
    ADD CONSTRAINT plans_pkey PRIMARY KEY (plan);

ALTER TABLE ONLY paddle.purchases
    ADD CONSTRAINT purchases_pkey PRIMARY KEY (transaction_id, price_id);

ALTER TABLE ONLY paddle.push_state
    ADD CONSTRAINT push_state_pkey PRIMARY KEY (is_only_row);

ALTER TABLE ONLY paddle.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (is_background, "position");

ALTER TABLE ONLY paddle.redactions
    ADD CONSTRAINT redactions_pkey PRIMARY KEY (event_id);

ALTER TABLE ONLY paddle.running_reprojections
    ADD CONSTRAINT running_reprojections_pkey PRIMARY KEY (run_id);

ALTER TABLE ONLY paddle.set_aside
    ADD CONSTRAINT set_aside_pkey PRIMARY KEY (entity_id);

ALTER TABLE ONLY paddle.subscriptions
    ADD CONSTRAINT subscriptions_pkey PRIMARY KEY (subscription_id);

ALTER TABLE ONLY paddle.suspected_duplicates
    ADD CONSTRAINT suspected_duplicates_pkey PRIMARY KEY (account_id);

ALTER TABLE ONLY paddle.token_key
    ADD CONSTRAINT token_key_pkey PRIMARY KEY (is_only_row);

ALTER TABLE ONLY paddle.tokens
    ADD CONSTRAINT tokens_account_id_resource_key UNIQUE NULLS NOT DISTINCT (account_id, resource);

ALTER TABLE ONLY paddle.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (token);

ALTER TABLE ONLY paddle.transactions
    ADD CONSTRAINT transactions_pkey PRIMARY KEY (transaction_id);

ALTER TABLE ONLY paddle.unlisted
    ADD CONSTRAINT unlisted_pkey PRIMARY KEY (subscription_id);

ALTER TABLE ONLY paddle.versions
    ADD CONSTRAINT versions_pkey PRIMARY KEY (event_type);

CREATE INDEX account_plans_by_group ON paddle.account_plans USING btree (account_id, plan, COALESCE(resource, ''::text), subscription_id);

CREATE INDEX account_plans_by_resource ON paddle.account_plans USING btree (account_id, resource) WHERE (resource IS NOT NULL);

CREATE INDEX adjustments_by_transaction ON paddle.adjustments USING btree (transaction_id);

CREATE INDEX adjustments_for_listing ON paddle.adjustments USING btree (action, adjustment_id);

CREATE INDEX admin_actions_reprojections ON paddle.admin_actions USING btree ("position") WHERE (action = ANY (ARRAY['reproject'::text, 'reproject_finished'::text]));

CREATE INDEX changes_by_customer ON paddle.changes USING btree (customer_id) WHERE (account_id IS NOT NULL);

CREATE INDEX checks_comparisons ON paddle.checks USING btree ("position") WHERE (kind = 'full'::text);

CREATE INDEX checks_passed ON paddle.checks USING btree (finished_at) WHERE (error IS NULL);

CREATE INDEX checks_that_missed ON paddle.checks USING btree (finished_at) WHERE (events_missed > 0);

CREATE INDEX checks_with_misses ON paddle.checks USING btree (last_missed_at) WHERE (last_missed_at IS NOT NULL);

CREATE INDEX customer_terms_by_term ON paddle.customer_terms USING btree (is_email, term, customer_id) INCLUDE (name_words);

CREATE INDEX deliveries_refused ON paddle.deliveries USING btree (hour) WHERE (outcome <> ALL (ARRAY['accepted'::text, 'duplicate'::text]));

CREATE INDEX events_by_entity ON paddle.events USING btree (entity_id);

CREATE INDEX events_delivered_by_choice ON paddle.events USING btree (event_type, occurred_at) WHERE ((source = 'webhook'::text) AND (NOT starts_with(event_id, 'ntfsimevt_'::text)) AND (NOT starts_with(event_type, 'subscription.'::text)) AND (NOT starts_with(event_type, 'adjustment.'::text)));

CREATE INDEX granted_plans_by_group ON paddle.granted_plans USING btree (account_id, plan, COALESCE(resource, ''::text), ends_at, grant_id);

CREATE INDEX granted_plans_by_resource ON paddle.granted_plans USING btree (account_id, resource) WHERE (resource IS NOT NULL);

CREATE INDEX grants_by_account ON paddle.grants USING btree (account_id, plan);

CREATE INDEX grants_by_any_case ON paddle.grants USING btree (lower((account_id COLLATE "C")));

CREATE INDEX grants_to_announce ON paddle.grants USING btree (ends_at) WHERE (NOT is_end_announced);

CREATE INDEX links_by_account ON paddle.links USING btree (account_id);

CREATE INDEX links_by_any_case ON paddle.links USING btree (lower((account_id COLLATE "C")));

CREATE INDEX outcomes_by_customer ON paddle.outcomes USING btree (customer_id) WHERE (customer_id IS NOT NULL);

CREATE INDEX outcomes_by_version ON paddle.outcomes USING btree (event_type, version);

CREATE INDEX outcomes_for_listing ON paddle.outcomes USING btree (state, event_type, occurred_at, event_id);

CREATE INDEX outcomes_related ON paddle.outcomes USING btree (subscription_id) WHERE ((subscription_id IS NOT NULL) AND (event_type !~~ 'subscription.%'::text));

CREATE INDEX price_sightings_by_price ON paddle.price_sightings USING btree (price_id, seen_on);

CREATE INDEX price_sightings_by_product ON paddle.price_sightings USING btree (product_id, seen_on);

CREATE INDEX purchases_by_account ON paddle.purchases USING btree (account_id) WHERE (account_id IS NOT NULL);

CREATE INDEX purchases_by_customer ON paddle.purchases USING btree (customer_id, transaction_id, price_id);

CREATE INDEX purchases_by_time ON paddle.purchases USING btree (purchased_at, transaction_id, price_id);

CREATE INDEX purchases_unlinked ON paddle.purchases USING btree (transaction_id) WHERE ((account_id IS NULL) AND (quantities <> '{}'::jsonb));

CREATE INDEX purchases_unmapped ON paddle.purchases USING btree (price_id) WHERE ((plan IS NULL) AND (NOT is_ignored) AND (NOT is_refunded));

CREATE INDEX subscriptions_by_account ON paddle.subscriptions USING btree (account_id) WHERE ((account_id IS NOT NULL) OR (status <> 'canceled'::text));

CREATE INDEX subscriptions_by_customer_and_id ON paddle.subscriptions USING btree (customer_id, subscription_id);

CREATE INDEX subscriptions_by_due_date ON paddle.subscriptions USING btree (LEAST(current_period_end, scheduled_change_at)) WHERE is_entitled;

CREATE INDEX subscriptions_by_resume_date ON paddle.subscriptions USING btree (scheduled_change_at) WHERE ((status = 'paused'::text) AND (scheduled_change_action = 'resume'::text));

CREATE INDEX subscriptions_for_listing ON paddle.subscriptions USING btree (status, hash_array_extended((plans || held_plans), (0)::bigint), subscription_id COLLATE "C");

CREATE INDEX subscriptions_unlinked ON paddle.subscriptions USING btree (subscription_id) WHERE ((account_id IS NULL) AND (status <> 'canceled'::text) AND (NOT is_ignored));

CREATE INDEX subscriptions_unmapped ON paddle.subscriptions USING btree (status) WHERE (items @> '[{"plan": null}]'::jsonb);

CREATE INDEX subscriptions_unpaid ON paddle.subscriptions USING btree ((
CASE collection_mode
    WHEN 'manual'::text THEN '-infinity'::timestamp with time zone
    ELSE COALESCE(past_due_since, last_occurred_at)
END)) WHERE (status = 'past_due'::text);

CREATE INDEX tokens_by_any_case ON paddle.tokens USING btree (lower((account_id COLLATE "C")));

CREATE INDEX transactions_awaiting ON paddle.transactions USING btree (paid_at) WHERE awaits_subscription;

CREATE INDEX transactions_by_account ON paddle.transactions USING btree (account_id) WHERE (account_id IS NOT NULL);

CREATE INDEX transactions_by_customer ON paddle.transactions USING btree (customer_id);

CREATE INDEX transactions_by_invoice ON paddle.transactions USING btree (lower((invoice_number COLLATE "C"))) WHERE (invoice_number IS NOT NULL);

CREATE INDEX transactions_by_subscription ON paddle.transactions USING btree (subscription_id) WHERE (subscription_id IS NOT NULL);

CREATE INDEX transactions_by_time ON paddle.transactions USING btree (COALESCE(billed_at, paid_at, '-infinity'::timestamp with time zone), transaction_id);

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON paddle.admin_actions FOR EACH STATEMENT EXECUTE FUNCTION paddle.refuse_change();

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON paddle.erasures FOR EACH STATEMENT EXECUTE FUNCTION paddle.refuse_change();

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OF event_id, event_type, entity_id, occurred_at, received_at, source OR TRUNCATE ON paddle.events FOR EACH STATEMENT EXECUTE FUNCTION paddle.refuse_change();

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON paddle.redactions FOR EACH STATEMENT EXECUTE FUNCTION paddle.refuse_change();

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON paddle.token_key FOR EACH STATEMENT EXECUTE FUNCTION paddle.refuse_change();

CREATE TRIGGER derived BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON paddle.granted_plans FOR EACH STATEMENT WHEN ((pg_trigger_depth() = 0)) EXECUTE FUNCTION paddle.refuse_edit();

CREATE TRIGGER expand AFTER INSERT OR UPDATE ON paddle.grants FOR EACH ROW EXECUTE FUNCTION paddle.expand_grant();

CREATE TRIGGER guard_rows BEFORE INSERT OR DELETE OR UPDATE ON paddle.catalog FOR EACH ROW EXECUTE FUNCTION paddle.guard_catalog();

CREATE TRIGGER guard_table BEFORE TRUNCATE ON paddle.catalog FOR EACH STATEMENT EXECUTE FUNCTION paddle.guard_catalog();

CREATE TRIGGER guard_table BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON paddle.ignored FOR EACH STATEMENT EXECUTE FUNCTION paddle.guard_catalog();

CREATE TRIGGER guard_table BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON paddle.plans FOR EACH STATEMENT EXECUTE FUNCTION paddle.guard_catalog();

CREATE TRIGGER only_erasure BEFORE UPDATE ON paddle.events FOR EACH ROW EXECUTE FUNCTION paddle.guard_body();

CREATE TRIGGER raise_floor BEFORE INSERT ON paddle.changes FOR EACH STATEMENT EXECUTE FUNCTION paddle.raise_feed_floor();

CREATE TRIGGER sight_insert AFTER INSERT ON paddle.purchases REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION paddle.sight_purchases();

CREATE TRIGGER sight_insert AFTER INSERT ON paddle.subscriptions REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION paddle.sight_subscriptions();

CREATE TRIGGER sight_update AFTER UPDATE ON paddle.purchases REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION paddle.sight_purchases();

CREATE TRIGGER sight_update AFTER UPDATE ON paddle.subscriptions REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION paddle.sight_subscriptions();

CREATE TRIGGER tally_delete AFTER DELETE ON paddle.outcomes REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_outcomes();

CREATE TRIGGER tally_delete AFTER DELETE ON paddle.purchases REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_purchases();

CREATE TRIGGER tally_delete AFTER DELETE ON paddle.subscriptions REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_subscriptions();

CREATE TRIGGER tally_insert AFTER INSERT ON paddle.outcomes REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_outcomes();

CREATE TRIGGER tally_insert AFTER INSERT ON paddle.purchases REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_purchases();

CREATE TRIGGER tally_insert AFTER INSERT ON paddle.subscriptions REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_subscriptions();

CREATE TRIGGER tally_truncate AFTER TRUNCATE ON paddle.outcomes FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_outcomes();

CREATE TRIGGER tally_truncate AFTER TRUNCATE ON paddle.purchases FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_purchases();

CREATE TRIGGER tally_truncate AFTER TRUNCATE ON paddle.subscriptions FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_subscriptions();

CREATE TRIGGER tally_update AFTER UPDATE ON paddle.outcomes REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_outcomes();

CREATE TRIGGER tally_update AFTER UPDATE ON paddle.purchases REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_purchases();

CREATE TRIGGER tally_update AFTER UPDATE ON paddle.subscriptions REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_subscriptions();

CREATE TRIGGER unversioned_write BEFORE UPDATE OF facts ON paddle.outcomes FOR EACH ROW EXECUTE FUNCTION paddle.keep_one_cache('facts');

CREATE TRIGGER versioned_write BEFORE UPDATE OF cached_facts ON paddle.outcomes FOR EACH ROW WHEN ((old.facts IS NOT NULL)) EXECUTE FUNCTION paddle.keep_one_cache('cached_facts');

CREATE TRIGGER watch_for_duplicates AFTER INSERT ON paddle.changes REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION paddle.watch_for_duplicates();

ALTER TABLE ONLY paddle.console_job_pages
    ADD CONSTRAINT console_job_pages_job_id_fkey FOREIGN KEY (job_id) REFERENCES paddle.console_jobs(job_id) ON DELETE CASCADE;

ALTER TABLE ONLY paddle.granted_plans
    ADD CONSTRAINT granted_plans_grant_id_fkey FOREIGN KEY (grant_id) REFERENCES paddle.grants(grant_id) ON UPDATE CASCADE ON DELETE CASCADE;

REVOKE ALL ON FUNCTION paddle.account(account_id text) FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.answer_accounts(id_list text[]) FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.answer_customers(id_list text[]) FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.answer_entitlements(id_list text[], plan_list text[]) FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.answer_resources(id_list text[], plan_list text[], resource_list text[]) FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.append_events(environment text, source text, envelopes json, bodies bytea) FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.checkout_token(account_id text, resource text) FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.count_deliveries(counts json) FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.expand_grant() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.features(account_id text, resource text) FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.guard_body() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.guard_catalog() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.is_entitled(account_id text, plan text, resource text) FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.keep_one_cache() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.raise_feed_floor() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.recount() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.refuse_change() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.refuse_edit() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.sight_purchases() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.sight_subscriptions() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.suspect_duplicates(accounts text[]) FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.tally_outcomes() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.tally_purchases() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.tally_subscriptions() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.text_of(body bytea) FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.watch_for_duplicates() FROM PUBLIC;
