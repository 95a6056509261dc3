import { SqlMigration } from './sql-migration.js';

/** What tells an operator how things stand. */
export class Operations1798761600006 extends SqlMigration {
  protected readonly sql = /* sql */ `
-- One row per run against Paddle's API. Only a finished run with no error counts as a check.
-- 'events' fetches missed events, 'full' then compares every subscription, 'import' checks nothing.
CREATE TABLE paddle.checks (
  position             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  kind                 text NOT NULL CHECK (kind IN ('events', 'full', 'import')),
  started_at           timestamptz NOT NULL DEFAULT now(),
  -- Kept fresh while it runs, which tells a long run from one whose process died.
  alive_at             timestamptz NOT NULL DEFAULT now(),
  finished_at          timestamptz,
  error                text,
  events_listed        integer,
  events_missed        integer,
  -- When the newest of the missed events occurred.
  last_missed_at       timestamptz,
  subscriptions_listed integer,
  subscriptions_held   integer,
  repaired             integer
);

-- What the console runs in the background, so that any projector can show it. Kept for a day.
CREATE TABLE paddle.console_jobs (
  job_id   text PRIMARY KEY DEFAULT replace(gen_random_uuid()::text, '-', ''),
  task     json NOT NULL,
  alive_at timestamptz NOT NULL DEFAULT now(),
  progress json,
  outcome  json
);
`;
}
