import { SqlMigration } from './sql-migration.js';

/** What the projectors share, so that `ALERT_URL` hears each thing once. */
export class Alerts1798761600016 extends SqlMigration {
  protected readonly sql = /* sql */ `
-- One row, which is also the lease on looking for news and sending it.
CREATE TABLE paddle.alert_state (
  is_only_row boolean PRIMARY KEY DEFAULT true CHECK (is_only_row),
  lease_id    uuid,
  free_at     timestamptz NOT NULL DEFAULT now(),
  -- What was last told, and what has been gathered since. Null before the first look.
  news        jsonb,
  -- The last time that the database was away or took no writes, once it is over.
  outage      tstzrange,
  probed_at   timestamptz,
  sent_at     timestamptz,
  last_error  text
);
INSERT INTO paddle.alert_state DEFAULT VALUES;

-- The attention list as the last look found it.
CREATE TABLE paddle.noted_items (
  kind     text COLLATE "C",
  subject  text COLLATE "C",
  revision text COLLATE "C" NOT NULL,
  PRIMARY KEY (kind, subject)
);
`;
}
