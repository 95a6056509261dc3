-- The schema after all migrations, from PostgreSQL 15. `npm run schema` writes it.

CREATE SCHEMA paddle;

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

  IF appended IS NOT NULL THEN
    NOTIFY paddle_queue;
    RETURN appended;
  END IF;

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
    -- A token that was handed out must outlive a crash, or its buyer would belong to nobody.
    IF current_setting('synchronous_commit') = 'off' THEN SET LOCAL synchronous_commit = on; END IF;
    INSERT INTO paddle.tokens (token, account_id, resource)
    VALUES ('plt_' || replace(gen_random_uuid()::text, '-', ''), account_id, resource)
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
    SET count = d.count + excluded.count, last_at = greatest(d.last_at, excluded.last_at)
$$;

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
  ELSIF TG_OP = 'UPDATE' AND NEW IS NOT DISTINCT FROM OLD THEN
    RETURN NEW;
  ELSIF TG_OP = 'INSERT' THEN
    -- A price's own mapping overrides its product's, which is a change too.
    PERFORM FROM paddle.subscriptions s, jsonb_to_recordset(s.items) AS i(price_id text, plan text)
    WHERE s.is_entitled AND s.catalog_ids @> ARRAY[NEW.paddle_id COLLATE "default"]
      AND i.price_id = NEW.paddle_id AND i.plan <> NEW.plan
      AND NOT EXISTS (SELECT FROM paddle.catalog c WHERE c.paddle_id = NEW.paddle_id)
    LIMIT 1;
    IF NOT FOUND THEN RETURN NEW; END IF;
  END IF;
  RAISE EXCEPTION 'This % on paddle.catalog could take a plan from a paying customer', TG_OP
    USING ERRCODE = 'restrict_violation',
          HINT = 'Use paddle-ledger catalog map, unmap or apply, which say who would lose what.';
END $$;

CREATE FUNCTION paddle.is_entitled(account_id text, plan text DEFAULT NULL::text, resource text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE plpgsql STABLE PARALLEL SAFE
    AS $$
BEGIN
  PERFORM FROM paddle.holdings h
  WHERE h.account_id = is_entitled.account_id
    AND (is_entitled.plan IS NULL OR h.plan = nullif(is_entitled.plan, ''))
    AND (is_entitled.resource IS NULL OR h.resource = is_entitled.resource)
  LIMIT 1;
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

CREATE FUNCTION paddle.recount() RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
  -- Two at once would each make the same correction.
  LOCK paddle.tallies IN SHARE UPDATE EXCLUSIVE MODE;
    INSERT INTO paddle.tallies
    SELECT kind, label, sum(count) FROM (
      SELECT 'event_state' AS kind, state AS label, 1 AS count FROM paddle.outcomes
      UNION ALL
      SELECT 'status' AS kind, status AS label, 1 AS count FROM paddle.subscriptions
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
  WHERE (deliveries.outcome = ANY (ARRAY['accepted'::text, 'duplicate'::text]));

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
    is_tax_only boolean DEFAULT false NOT NULL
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
    last_occurred_at timestamp with time zone NOT NULL
);

CREATE TABLE paddle.tokens (
    token text NOT NULL COLLATE pg_catalog."C",
    account_id text NOT NULL,
    resource text,
    created_at timestamp with time zone DEFAULT now() NOT NULL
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
    i.since
   FROM paddle.subscriptions s,
    LATERAL jsonb_to_recordset(s.items) i(price_id text, product_id text, plan text, since timestamp with time zone)
  WHERE ((s.items @> '[{"plan": null}]'::jsonb) AND (i.plan IS NULL));

CREATE VIEW paddle.concerns AS
 SELECT 'unmapped_price'::text AS kind,
    (i.price_id COLLATE "C") AS subject,
    min(i.since) AS since,
    format('No plan for this price of product %s. Subscriptions waiting: %s.'::text, COALESCE(min(i.product_id), '(unknown)'::text), count(*)) AS detail,
    min((i.subscription_id COLLATE "C")) AS subscription_id,
    (concat(count(*), ':', EXTRACT(epoch FROM max(i.last_occurred_at))) COLLATE "C") AS revision,
    jsonb_build_object('product_id', min(i.product_id), 'waiting', count(*)) AS params
   FROM paddle.unmapped_items i
  WHERE (i.status <> 'canceled'::text)
  GROUP BY i.price_id
UNION ALL
 SELECT flags.kind,
    flags.subject,
    flags.since,
    flags.detail,
        CASE
            WHEN (flags.kind <> 'failed_event'::text) THEN flags.entity_id
            ELSE ( SELECT o.subscription_id
               FROM paddle.outcomes o
              WHERE (o.event_id = flags.subject))
        END AS subscription_id,
    flags.revision,
    flags.params
   FROM paddle.flags
UNION ALL
 SELECT 'unlinked'::text AS kind,
    subscriptions.subscription_id AS subject,
    subscriptions.first_occurred_at AS since,
    format('This %s subscription of customer %s belongs to no account.'::text, subscriptions.status, subscriptions.customer_id) AS detail,
    subscriptions.subscription_id,
    subscriptions.last_event_id AS revision,
    jsonb_build_object('status', subscriptions.status, 'customer_id', subscriptions.customer_id) AS params
   FROM paddle.subscriptions
  WHERE ((subscriptions.account_id IS NULL) AND (subscriptions.status <> 'canceled'::text) AND ((EXISTS ( SELECT
           FROM paddle.tokens)) OR (EXISTS ( SELECT
           FROM paddle.links))))
UNION ALL
 SELECT a.action AS kind,
    a.adjustment_id AS subject,
    a.first_occurred_at AS since,
    format('A %s of transaction %s (subscription: %s) was approved. Access is unchanged.'::text, concat_ws(' '::text, a.type, a.action), a.transaction_id, COALESCE(tied.id, 'none'::text)) AS detail,
    tied.id AS subscription_id,
    a.status AS revision,
    jsonb_build_object('action', a.action, 'type', a.type, 'transaction_id', a.transaction_id) AS params
   FROM (paddle.adjustments a
     CROSS JOIN LATERAL ( SELECT COALESCE(a.subscription_id, ( SELECT min(o.subscription_id) AS min
                   FROM (paddle.events e
                     JOIN paddle.outcomes o USING (event_id))
                  WHERE (e.entity_id = a.transaction_id))) AS id) tied)
  WHERE ((a.action = ANY (ARRAY['refund'::text, 'chargeback'::text])) AND (a.status = 'approved'::text) AND (NOT (EXISTS ( SELECT
           FROM paddle.adjustments reversal
          WHERE ((reversal.transaction_id = a.transaction_id) AND (reversal.action = (a.action || '_reverse'::text)) AND (reversal.status = 'approved'::text) AND (reversal.first_occurred_at >= a.first_occurred_at))))))
UNION ALL
 SELECT 'overdue'::text AS kind,
    subscriptions.subscription_id AS subject,
    LEAST(subscriptions.current_period_end, subscriptions.scheduled_change_at) AS since,
    'Its period or scheduled change ended over a day ago, with no word since. Access stays.'::text AS detail,
    subscriptions.subscription_id,
    subscriptions.last_event_id AS revision,
    '{}'::jsonb AS params
   FROM paddle.subscriptions
  WHERE (subscriptions.is_entitled AND (LEAST(subscriptions.current_period_end, subscriptions.scheduled_change_at) < (now() - '1 day'::interval)) AND (subscriptions.last_occurred_at < (now() - '1 day'::interval)))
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
  WHERE subscriptions.is_entitled;

CREATE TABLE paddle.dismissals (
    kind text NOT NULL,
    subject text NOT NULL COLLATE pg_catalog."C",
    revision text NOT NULL COLLATE pg_catalog."C",
    note text NOT NULL,
    dismissed_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE VIEW paddle.attention AS
 SELECT c.kind,
    c.subject,
    c.since,
    c.detail,
    c.subscription_id,
    c.params
   FROM paddle.concerns c
  WHERE (NOT (EXISTS ( SELECT
           FROM paddle.dismissals d
          WHERE ((d.kind = c.kind) AND (d.subject = c.subject) AND (d.revision = c.revision)))));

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
    previous jsonb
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

CREATE TABLE paddle.console_jobs (
    job_id text DEFAULT replace((gen_random_uuid())::text, '-'::text, ''::text) NOT NULL,
    task json NOT NULL,
    alive_at timestamp with time zone DEFAULT now() NOT NULL,
    progress json,
    outcome json
);

CREATE VIEW paddle.customer_access AS
 SELECT s.customer_id,
    (EXISTS ( SELECT
           FROM paddle.subscriptions own
          WHERE ((own.customer_id = s.customer_id) AND own.is_entitled))) AS is_entitled,
    ARRAY( SELECT plan.plan
           FROM paddle.subscriptions own,
            LATERAL unnest((own.plans || own.held_plans)) plan(plan)
          WHERE ((own.customer_id = s.customer_id) AND own.is_entitled)
          GROUP BY plan.plan
          ORDER BY (plan.plan COLLATE "C")) AS plans
   FROM paddle.subscriptions s
  WHERE (NOT (EXISTS ( SELECT
           FROM paddle.subscriptions earlier
          WHERE ((earlier.customer_id = s.customer_id) AND (earlier.subscription_id < s.subscription_id)))));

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
         SELECT grants.account_id,
            grants.resource,
            grants.plan,
            grants.quantity,
            grants.grant_id,
            grants.ends_at
           FROM paddle.grants) sources
  WHERE (sources.ends_at > statement_timestamp());

CREATE VIEW paddle.entitlements AS
 SELECT shares.account_id,
    shares.resource,
    shares.plan,
    shares.quantity
   FROM ( SELECT own.account_id,
            own.resource,
            own.plan,
            ( SELECT (LEAST(sum(h.quantity), (2147483647)::numeric))::integer AS "least"
                   FROM paddle.holdings h
                  WHERE ((h.account_id = own.account_id) AND (h.plan = own.plan) AND (COALESCE(h.resource, ''::text) = COALESCE(own.resource, ''::text)))
                 HAVING (min(h.source_id) = own.subscription_id)) AS quantity
           FROM paddle.account_plans own
        UNION ALL
         SELECT own.account_id,
            own.resource,
            own.plan,
            ( SELECT (LEAST(sum(h.quantity), (2147483647)::numeric))::integer AS "least"
                   FROM paddle.holdings h
                  WHERE ((h.account_id = own.account_id) AND (h.plan = own.plan) AND (COALESCE(h.resource, ''::text) = COALESCE(own.resource, ''::text)))
                 HAVING (min(h.source_id) = own.grant_id)) AS quantity
           FROM paddle.grants own) shares
  WHERE ((shares.plan <> ''::text) AND (shares.quantity IS NOT NULL));

CREATE TABLE paddle.erasures (
    entity_id text NOT NULL COLLATE pg_catalog."C",
    customer_id text NOT NULL COLLATE pg_catalog."C",
    erased_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE VIEW paddle.event_states AS
 SELECT e.event_id,
        CASE
            WHEN (o.state IS NOT NULL) THEN o.subscription_id
            WHEN (e.event_type ~~ 'subscription.%'::text) THEN NULLIF(e.entity_id, e.event_id)
            ELSE NULL::text
        END AS subscription_id,
    COALESCE(o.state, 'pending'::text) AS state,
    o.reason
   FROM (paddle.events e
     LEFT JOIN paddle.outcomes o USING (event_id));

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
    deliveries.last_at
   FROM paddle.deliveries
  WHERE (deliveries.outcome <> ALL (ARRAY['accepted'::text, 'duplicate'::text]));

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
         SELECT checks."position",
            checks.kind,
            checks.started_at,
            checks.alive_at,
            checks.finished_at,
            checks.error,
            checks.events_listed,
            checks.events_missed,
            checks.last_missed_at,
            checks.subscriptions_listed,
            checks.subscriptions_held,
            checks.repaired
           FROM paddle.checks
          WHERE ((checks.kind <> 'import'::text) AND (checks.error IS NULL) AND (checks.finished_at IS NOT NULL))
        ), ended AS NOT MATERIALIZED (
         SELECT checks."position",
            checks.kind,
            COALESCE(checks.error,
                CASE
                    WHEN (checks.finished_at IS NULL) THEN 'Its process stopped halfway.'::text
                    ELSE NULL::text
                END) AS error
           FROM paddle.checks
          WHERE ((checks.kind <> 'import'::text) AND ((checks.error IS NOT NULL) OR (checks.finished_at IS NOT NULL) OR (checks.alive_at < (statement_timestamp() - '00:01:00'::interval))))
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
                   FROM paddle.checks) AS last_missed_at,
            compared.finished_at AS last_comparison_at,
            compared.subscriptions_listed,
            compared.subscriptions_held,
            compared.repaired AS subscriptions_repaired,
            COALESCE(( SELECT ended.error
                   FROM ended
                  ORDER BY ended."position" DESC
                 LIMIT 1), ( SELECT ended.error
                   FROM ended
                  WHERE (ended.kind = 'full'::text)
                  ORDER BY ended."position" DESC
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
                    passed.alive_at,
                    passed.finished_at,
                    passed.error,
                    passed.events_listed,
                    passed.events_missed,
                    passed.last_missed_at,
                    passed.subscriptions_listed,
                    passed.subscriptions_held,
                    passed.repaired
                   FROM passed
                  ORDER BY passed.finished_at DESC
                 LIMIT 1) checked ON (true))
             LEFT JOIN ( SELECT passed."position",
                    passed.kind,
                    passed.started_at,
                    passed.alive_at,
                    passed.finished_at,
                    passed.error,
                    passed.events_listed,
                    passed.events_missed,
                    passed.last_missed_at,
                    passed.subscriptions_listed,
                    passed.subscriptions_held,
                    passed.repaired
                   FROM passed
                  WHERE (passed.kind = 'full'::text)
                  ORDER BY passed.finished_at DESC
                 LIMIT 1) compared ON (true))
        ), refused AS (
         SELECT refusals.outcome,
            sum(refusals.count) AS count
           FROM paddle.refusals,
            figures figures_1
          WHERE ((refusals.hour > (figures_1.last_missed_at - '01:00:00'::interval)) AND (refusals.last_at >= figures_1.last_missed_at))
          GROUP BY refusals.outcome
        ), rules(rank, is_alarm, code, holds, params, reason) AS (
         SELECT rule.column1,
            rule.column2,
            rule.column3,
            rule.column4,
            rule.column5,
            rule.column6
           FROM figures figures_1,
            LATERAL ( VALUES (1,true,'needs_attention'::text,(figures_1.attention <> '{}'::jsonb),jsonb_build_object('kinds', figures_1.attention),( SELECT (('On the attention list: '::text || string_agg(format('%s (%s)'::text, jsonb_each_text.key, jsonb_each_text.value), ', '::text ORDER BY jsonb_each_text.key)) || '. Run "paddle-ledger attention" to see each.'::text)
                           FROM jsonb_each_text(figures_1.attention) jsonb_each_text(key, value))), (2,true,'work_stalled'::text,(figures_1.oldest_pending_at < (figures_1.as_of - '00:01:00'::interval)),'{}'::jsonb,'Work has been pending for over a minute. Check that a projector is running.'::text), (3,true,'push_stalled'::text,(figures_1.oldest_unpushed_at < (figures_1.as_of - '00:01:00'::interval)),jsonb_build_object('error', figures_1.push_error),(('Changes have waited for over a minute to be pushed to CHANGES_URL. '::text || 'If push is no longer wanted, run DELETE FROM paddle.push_state. '::text) || COALESCE(('The last try failed: '::text || figures_1.push_error), 'Otherwise, start a projector with it set.'::text))), (4,true,'webhooks_missed'::text,(figures_1.last_missed_at > COALESCE(figures_1.last_accepted_at, '-infinity'::timestamp with time zone)),( SELECT jsonb_build_object('refusals', COALESCE(jsonb_object_agg(refused.outcome, refused.count), '{}'::jsonb)) AS jsonb_build_object
                           FROM refused),('An event never came by webhook, and no webhook has been accepted since. '::text || COALESCE(( SELECT (('The likely cause is that deliveries were refused: '::text || string_agg(format('%s (%s)'::text, refused.outcome, refused.count), ', '::text ORDER BY refused.count DESC, refused.outcome)) || '.'::text)
                           FROM refused), 'None was refused either, so check that Paddle''s destination is active and has the right URL.'::text))), (5,false,'check_failed'::text,((figures_1.check_error IS NOT NULL) AND ((figures_1.last_check_at >= (figures_1.as_of - '01:00:00'::interval)) IS NOT TRUE)),jsonb_build_object('error', figures_1.check_error),('The last check against Paddle failed: '::text || figures_1.check_error)), (6,false,'never_checked'::text,((figures_1.check_error IS NULL) AND (figures_1.last_check_at IS NULL)),'{}'::jsonb,'No check against Paddle has finished yet. Run "paddle-ledger reconcile".'::text), (7,false,'check_too_old'::text,((figures_1.check_error IS NULL) AND (figures_1.last_check_at < (figures_1.as_of - '01:00:00'::interval))),'{}'::jsonb,'The last check against Paddle is over an hour old. Run "paddle-ledger reconcile".'::text)) rule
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
           FROM paddle.outdated_events) AS outdated_events
   FROM figures,
    found;

CREATE VIEW paddle.subscription_items AS
 SELECT s.subscription_id,
    i.price_id,
    i.product_id,
    i.quantity,
    i.plan
   FROM paddle.subscriptions s,
    LATERAL jsonb_to_recordset(s.items) i(price_id text, product_id text, quantity integer, plan text);

ALTER TABLE ONLY paddle.migrations ALTER COLUMN id SET DEFAULT nextval('paddle.migrations_id_seq'::regclass);

ALTER TABLE ONLY paddle.migrations
    ADD CONSTRAINT "PK_8c82d7f526340ab734260ea46be" PRIMARY KEY (id);

ALTER TABLE ONLY paddle.account_plans
    ADD CONSTRAINT account_plans_pkey PRIMARY KEY (subscription_id, plan);

ALTER TABLE ONLY paddle.adjustments
    ADD CONSTRAINT adjustments_pkey PRIMARY KEY (adjustment_id);

ALTER TABLE ONLY paddle.admin_actions
    ADD CONSTRAINT admin_actions_pkey PRIMARY KEY ("position");

ALTER TABLE ONLY paddle.catalog
    ADD CONSTRAINT catalog_pkey PRIMARY KEY (paddle_id);

ALTER TABLE ONLY paddle.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY ("position");

ALTER TABLE ONLY paddle.checks
    ADD CONSTRAINT checks_pkey PRIMARY KEY ("position");

ALTER TABLE ONLY paddle.console_jobs
    ADD CONSTRAINT console_jobs_pkey PRIMARY KEY (job_id);

ALTER TABLE ONLY paddle.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (hour, outcome);

ALTER TABLE ONLY paddle.dismissals
    ADD CONSTRAINT dismissals_pkey PRIMARY KEY (kind, subject);

ALTER TABLE ONLY paddle.erasures
    ADD CONSTRAINT erasures_pkey PRIMARY KEY (entity_id);

ALTER TABLE ONLY paddle.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (event_id);

ALTER TABLE ONLY paddle.flags
    ADD CONSTRAINT flags_pkey PRIMARY KEY (entity_id, kind, subject);

ALTER TABLE ONLY paddle.grants
    ADD CONSTRAINT grants_pkey PRIMARY KEY (grant_id);

ALTER TABLE ONLY paddle.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (is_only_row);

ALTER TABLE ONLY paddle.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (subscription_id);

ALTER TABLE ONLY paddle.outcomes
    ADD CONSTRAINT outcomes_pkey PRIMARY KEY (event_id);

ALTER TABLE ONLY paddle.push_state
    ADD CONSTRAINT push_state_pkey PRIMARY KEY (is_only_row);

ALTER TABLE ONLY paddle.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (is_background, "position");

ALTER TABLE ONLY paddle.redactions
    ADD CONSTRAINT redactions_pkey PRIMARY KEY (event_id);

ALTER TABLE ONLY paddle.set_aside
    ADD CONSTRAINT set_aside_pkey PRIMARY KEY (entity_id);

ALTER TABLE ONLY paddle.subscriptions
    ADD CONSTRAINT subscriptions_pkey PRIMARY KEY (subscription_id);

ALTER TABLE ONLY paddle.tokens
    ADD CONSTRAINT tokens_account_id_resource_key UNIQUE NULLS NOT DISTINCT (account_id, resource);

ALTER TABLE ONLY paddle.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (token);

ALTER TABLE ONLY paddle.unlisted
    ADD CONSTRAINT unlisted_pkey PRIMARY KEY (subscription_id);

ALTER TABLE ONLY paddle.versions
    ADD CONSTRAINT versions_pkey PRIMARY KEY (event_type);

CREATE INDEX account_plans_by_account ON paddle.account_plans USING btree (account_id, plan, COALESCE(resource, ''::text));

CREATE INDEX adjustments_by_transaction ON paddle.adjustments USING btree (transaction_id);

CREATE INDEX adjustments_for_listing ON paddle.adjustments USING btree (action, adjustment_id);

CREATE INDEX checks_passed ON paddle.checks USING btree (finished_at) WHERE (error IS NULL);

CREATE INDEX checks_with_misses ON paddle.checks USING btree (last_missed_at) WHERE (last_missed_at IS NOT NULL);

CREATE INDEX deliveries_refused ON paddle.deliveries USING btree (hour) WHERE (outcome <> ALL (ARRAY['accepted'::text, 'duplicate'::text]));

CREATE INDEX events_by_entity ON paddle.events USING btree (entity_id);

CREATE INDEX grants_by_account ON paddle.grants USING btree (account_id, plan);

CREATE INDEX grants_to_announce ON paddle.grants USING btree (ends_at) WHERE (NOT is_end_announced);

CREATE INDEX outcomes_by_version ON paddle.outcomes USING btree (event_type, version);

CREATE INDEX outcomes_for_listing ON paddle.outcomes USING btree (state, event_type, occurred_at, event_id);

CREATE INDEX outcomes_related ON paddle.outcomes USING btree (subscription_id) WHERE ((subscription_id IS NOT NULL) AND (event_type !~~ 'subscription.%'::text));

CREATE INDEX subscriptions_by_account ON paddle.subscriptions USING btree (account_id) WHERE ((account_id IS NOT NULL) OR (status <> 'canceled'::text));

CREATE INDEX subscriptions_by_customer ON paddle.subscriptions USING btree (customer_id);

CREATE INDEX subscriptions_by_due_date ON paddle.subscriptions USING btree (LEAST(current_period_end, scheduled_change_at)) WHERE is_entitled;

CREATE INDEX subscriptions_for_listing ON paddle.subscriptions USING btree (status, hash_array_extended((plans || held_plans), (0)::bigint), subscription_id COLLATE "C");

CREATE INDEX subscriptions_unmapped ON paddle.subscriptions USING btree (status) WHERE (items @> '[{"plan": null}]'::jsonb);

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON paddle.admin_actions FOR EACH STATEMENT EXECUTE FUNCTION paddle.refuse_change();

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON paddle.erasures FOR EACH STATEMENT EXECUTE FUNCTION paddle.refuse_change();

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OF event_id, event_type, entity_id, occurred_at, received_at, source OR TRUNCATE ON paddle.events FOR EACH STATEMENT EXECUTE FUNCTION paddle.refuse_change();

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON paddle.redactions FOR EACH STATEMENT EXECUTE FUNCTION paddle.refuse_change();

CREATE TRIGGER guard_rows BEFORE INSERT OR DELETE OR UPDATE ON paddle.catalog FOR EACH ROW EXECUTE FUNCTION paddle.guard_catalog();

CREATE TRIGGER guard_table BEFORE TRUNCATE ON paddle.catalog FOR EACH STATEMENT EXECUTE FUNCTION paddle.guard_catalog();

CREATE TRIGGER only_erasure BEFORE UPDATE ON paddle.events FOR EACH ROW EXECUTE FUNCTION paddle.guard_body();

CREATE TRIGGER tally_delete AFTER DELETE ON paddle.outcomes REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_outcomes();

CREATE TRIGGER tally_delete AFTER DELETE ON paddle.subscriptions REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_subscriptions();

CREATE TRIGGER tally_insert AFTER INSERT ON paddle.outcomes REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_outcomes();

CREATE TRIGGER tally_insert AFTER INSERT ON paddle.subscriptions REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_subscriptions();

CREATE TRIGGER tally_truncate AFTER TRUNCATE ON paddle.outcomes FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_outcomes();

CREATE TRIGGER tally_truncate AFTER TRUNCATE ON paddle.subscriptions FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_subscriptions();

CREATE TRIGGER tally_update AFTER UPDATE ON paddle.outcomes REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_outcomes();

CREATE TRIGGER tally_update AFTER UPDATE ON paddle.subscriptions REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_subscriptions();

CREATE TRIGGER unversioned_write BEFORE UPDATE OF facts ON paddle.outcomes FOR EACH ROW EXECUTE FUNCTION paddle.keep_one_cache('facts');

CREATE TRIGGER versioned_write BEFORE UPDATE OF cached_facts ON paddle.outcomes FOR EACH ROW WHEN ((old.facts IS NOT NULL)) EXECUTE FUNCTION paddle.keep_one_cache('cached_facts');

REVOKE ALL ON FUNCTION paddle.append_events(environment text, source text, envelopes json, bodies bytea) FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.checkout_token(account_id text, resource text) FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.count_deliveries(counts json) FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.guard_body() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.guard_catalog() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.is_entitled(account_id text, plan text, resource text) FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.keep_one_cache() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.recount() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.refuse_change() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.tally_outcomes() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.tally_subscriptions() FROM PUBLIC;

REVOKE ALL ON FUNCTION paddle.text_of(body bytea) FROM PUBLIC;
