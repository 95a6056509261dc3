import { SqlMigration } from './sql-migration.js';

/** Everything that the webhook app touches. */
export class Log1798761600001 extends SqlMigration {
  protected readonly sql = /* sql */ `
CREATE FUNCTION paddle.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'paddle.% is append-only: % is refused', TG_TABLE_NAME, TG_OP
    USING ERRCODE = 'restrict_violation';
END $$;

-- Which Paddle environment the log belongs to. The first event sets it.
CREATE TABLE paddle.installation (
  is_only_row boolean PRIMARY KEY DEFAULT true CHECK (is_only_row),
  environment text NOT NULL CHECK (environment IN ('sandbox', 'production'))
);

CREATE TABLE paddle.events (
  event_id    text COLLATE "C" PRIMARY KEY,
  event_type  text COLLATE "C" NOT NULL,
  entity_id   text COLLATE "C" NOT NULL,
  occurred_at timestamptz NOT NULL,
  received_at timestamptz NOT NULL DEFAULT now(),
  source      text NOT NULL CHECK (source IN ('webhook', 'api', 'snapshot')),
  body        bytea NOT NULL
);
CREATE INDEX events_by_entity ON paddle.events (entity_id);

-- A compressed body fits in its own row, which saves a second table and index on every append.
ALTER TABLE paddle.events ALTER body SET STORAGE MAIN;
DO $$ BEGIN
  ALTER TABLE paddle.events ALTER body SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;

-- A body has one exception, erasure, and so a trigger of its own in that migration.
CREATE TRIGGER append_only
  BEFORE UPDATE OF event_id, event_type, entity_id, occurred_at, received_at, source
  OR DELETE OR TRUNCATE ON paddle.events
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.refuse_change();

-- A body as text, which is half the size of hex and needs no decoding. A body that is not valid
-- UTF-8 must not fail the query, so that one comes as hex after all.
CREATE FUNCTION paddle.text_of(body bytea) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
  RETURN convert_from(body, 'UTF8');
EXCEPTION WHEN character_not_in_repertoire THEN
  RETURN 'hex:' || encode(body, 'hex');
END $$;

-- Entities that must be refolded. New events take the live lane, and an admin's changes the
-- background one, so that a change to 100,000 subscriptions delays no payment.
CREATE TABLE paddle.queue (
  is_background boolean NOT NULL DEFAULT false,
  position      bigint GENERATED ALWAYS AS IDENTITY,
  entity_id     text COLLATE "C" NOT NULL,
  event_id      text COLLATE "C",
  queued_at     timestamptz NOT NULL DEFAULT now(),
  retry_at      timestamptz,
  PRIMARY KEY (is_background, position)
);

-- The only way into the log. Returns the ids that were new.
-- The bodies travel as one binary value, and each envelope says where its own lies.
CREATE FUNCTION paddle.append_events(environment text, source text, envelopes json, bodies bytea)
RETURNS text[] LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET lock_timeout = '3s' AS $$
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

-- How requests to the webhook ended: 'accepted', 'duplicate', or the reason for a refusal.
CREATE TABLE paddle.deliveries (
  hour    timestamptz,
  outcome text,
  count   bigint NOT NULL,
  last_at timestamptz NOT NULL,
  PRIMARY KEY (hour, outcome)
);

CREATE FUNCTION paddle.count_deliveries(counts json) RETURNS void LANGUAGE sql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET lock_timeout = '3s' AS $$
  INSERT INTO paddle.deliveries AS d
  SELECT date_trunc('hour', last_at, 'UTC'), outcome, count, last_at
  FROM json_to_recordset(counts) AS c(outcome text, count bigint, last_at timestamptz)
  WHERE count > 0
  ORDER BY 1, 2
  ON CONFLICT (hour, outcome) DO UPDATE
    SET count = d.count + excluded.count, last_at = greatest(d.last_at, excluded.last_at)
$$;
`;
}
