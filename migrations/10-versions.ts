import { SqlMigration } from './sql-migration.js';

/** What is derived carries the version that derived it, and each other state has its own place. */
export class Versions1798761600010 extends SqlMigration {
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

ALTER TABLE paddle.flags ADD params jsonb NOT NULL DEFAULT '{}';

`;
}
