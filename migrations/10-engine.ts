import { SqlMigration } from './sql-migration.js';

/** Derived rows record the version that wrote them, and an append does not NOTIFY. */
export class Engine1798761600010 extends SqlMigration {
  protected readonly sql = /* sql */ `
-- A refold rewrites every outcome of its entity that another version wrote, so these versions hold
-- for the entity's other rows too. 0 is no projection, or one from before there were versions.
ALTER TABLE paddle.outcomes ADD version integer NOT NULL DEFAULT 0, ADD cached_facts text;
CREATE INDEX outcomes_by_version ON paddle.outcomes (event_type, version);

-- A projector from before there were versions may still run. It keeps its cache in "facts", and
-- fills that in every refold if it is empty. So its writes void the version, and ours empty it.
CREATE FUNCTION paddle.keep_one_cache() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_ARGV[0] = 'facts' THEN
    NEW.version := 0;
    NEW.cached_facts := NULL;
  ELSE
    NEW.facts := NULL;
  END IF;
  RETURN NEW;
END $$;
CREATE TRIGGER unversioned_write BEFORE UPDATE OF facts ON paddle.outcomes
  FOR EACH ROW EXECUTE FUNCTION paddle.keep_one_cache('facts');
CREATE TRIGGER versioned_write BEFORE UPDATE OF cached_facts ON paddle.outcomes
  FOR EACH ROW WHEN (OLD.facts IS NOT NULL) EXECUTE FUNCTION paddle.keep_one_cache('cached_facts');

-- The newest version that any projector has brought, for each type that is folded.
CREATE TABLE paddle.versions (
  event_type text COLLATE "C" PRIMARY KEY,
  version    integer NOT NULL
);

-- The entities whose rows are not what their fold gives, because they could not be stored.
CREATE TABLE paddle.set_aside (
  entity_id text COLLATE "C" PRIMARY KEY,
  cause     text NOT NULL CHECK (cause IN ('locked', 'refused')),
  error     text NOT NULL
);

-- What an upgrade has left to do. An entity that is set aside waits for its retry or its replay.
CREATE VIEW paddle.outdated_events AS
SELECT o.event_id, v.event_type, v.version AS wanted_version
FROM paddle.versions v, LATERAL (
  -- The OFFSET keeps this a range of the index, however outdated the statistics are.
  SELECT event_id FROM paddle.outcomes WHERE event_type = v.event_type AND version < v.version OFFSET 0
) o
WHERE o.event_id NOT IN (
  SELECT event_id FROM paddle.events WHERE entity_id = ANY (ARRAY(SELECT entity_id FROM paddle.set_aside)));

-- Three branches, so that a filter on subscription_id reaches an index in each: a subscription's own
-- events, other kinds' events by their outcomes, and the rest, which have no subscription so far.
-- Each branch marks its rows with is_here, since a WHERE inside it would make a join scan the log.

CREATE OR REPLACE VIEW paddle.event_states AS
SELECT event_id, placed.subscription_id, coalesce(o.state, 'pending') AS state, o.reason
FROM (
  SELECT event_id, entity_id AS subscription_id,
         event_type LIKE 'subscription.%' AND entity_id <> event_id AS is_here, false AS only_if_pending
  FROM paddle.events
  UNION ALL
  SELECT event_id, subscription_id, event_type NOT LIKE 'subscription.%', false FROM paddle.outcomes
  UNION ALL
  SELECT event_id, NULL, event_type NOT LIKE 'subscription.%' OR entity_id = event_id,
         event_type NOT LIKE 'subscription.%'
  FROM paddle.events
) placed LEFT JOIN paddle.outcomes o USING (event_id)
WHERE is_here AND (NOT only_if_pending OR o.state IS NULL);

ALTER TABLE paddle.flags ADD params jsonb NOT NULL DEFAULT '{}';

-- With no NOTIFY: one holds a lock until its commit is on disk, so commits could not share a flush.
CREATE OR REPLACE FUNCTION paddle.append_events(environment text, source text, envelopes json, bodies bytea)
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

  IF appended IS NOT NULL THEN RETURN appended; END IF;

  -- A duplicate's row may not have reached the standby yet, and only a commit that wrote
  -- something waits for it.
  INSERT INTO paddle.queue (entity_id) VALUES ('') RETURNING position INTO marker;
  DELETE FROM paddle.queue WHERE NOT is_background AND position = marker;
  RETURN '{}';
END $$;
`;
}
