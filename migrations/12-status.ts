import { SqlMigration } from './sql-migration.js';

/**
 * The view `paddle.status`. Each rule of the verdict gives a code, its parameters and a sentence.
 * A time more than a minute ahead came from a clock that was fast, and proves nothing.
 * The views call no function of ours, since their reader would need the right to run it.
 */
export class Status1798761600012 extends SqlMigration {
  protected readonly sql = /* sql */ `
-- When the ledger was installed. One that was already in use has no row, as nobody recorded it.
CREATE TABLE paddle.beginning (
  is_only_row  boolean PRIMARY KEY DEFAULT true CHECK (is_only_row),
  installed_at timestamptz NOT NULL DEFAULT now()
);
INSERT INTO paddle.beginning SELECT
WHERE NOT EXISTS (SELECT FROM paddle.events) AND NOT EXISTS (SELECT FROM paddle.deliveries)
  AND NOT EXISTS (SELECT FROM paddle.checks);

-- What the last probe of the disk found. The row is there beforehand, so changing it takes no room.
CREATE TABLE paddle.disk (
  is_only_row boolean PRIMARY KEY DEFAULT true CHECK (is_only_row),
  is_full     boolean NOT NULL DEFAULT false
);
INSERT INTO paddle.disk DEFAULT VALUES;

CREATE INDEX checks_comparisons ON paddle.checks (position) WHERE kind = 'full';
CREATE INDEX checks_that_missed ON paddle.checks (finished_at) WHERE events_missed > 0;

-- Their order is that of "position", which no clock can disturb.
CREATE VIEW paddle.ended_checks AS
SELECT position, kind, started_at, finished_at,
       coalesce(error, CASE WHEN finished_at IS NULL THEN 'Its process stopped halfway.' END) AS error,
       greatest(started_at, finished_at) <= statement_timestamp() + interval '1 minute' AS has_sound_time,
       events_listed, events_missed, subscriptions_listed, subscriptions_held, repaired
FROM paddle.checks
WHERE kind <> 'import' AND (error IS NOT NULL OR finished_at IS NOT NULL OR alive_at NOT BETWEEN
  statement_timestamp() - interval '1 minute' AND statement_timestamp() + interval '1 minute');

-- As before, but a date in the future gives way to a real one in the same hour.
CREATE OR REPLACE FUNCTION paddle.count_deliveries(counts json) RETURNS void LANGUAGE sql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET lock_timeout = '3s' AS $$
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

CREATE OR REPLACE VIEW paddle.acceptances AS
SELECT * FROM paddle.deliveries
WHERE outcome IN ('accepted', 'duplicate') AND last_at <= statement_timestamp() + interval '1 minute';

-- The webhook app counts every request without a well-formed signature header as one of these three.
CREATE OR REPLACE VIEW paddle.refusals AS
SELECT *, outcome IN ('missing_signature', 'malformed_signature', 'paddle_classic') AS is_unsigned
FROM paddle.deliveries
WHERE outcome NOT IN ('accepted', 'duplicate') AND last_at <= statement_timestamp() + interval '1 minute';

-- The signed refusals that neither an accepted webhook nor a clean check has cleared.
-- A check counts an event as missed only after five minutes, so an earlier one clears nothing.
CREATE VIEW paddle.standing_refusals AS
WITH cleared AS MATERIALIZED (
  SELECT greatest('-infinity',
    (SELECT last_at FROM paddle.acceptances ORDER BY hour DESC, last_at DESC LIMIT 1),
    (SELECT started_at - interval '5 minutes' FROM paddle.ended_checks
     WHERE error IS NULL AND has_sound_time AND (events_missed = 0 OR events_missed IS NULL)
     ORDER BY position DESC LIMIT 1)) AS at
)
SELECT outcome, max(last_at) AS last_at FROM paddle.refusals
WHERE NOT is_unsigned
  AND hour > (SELECT at - interval '1 hour' FROM cleared) AND last_at > (SELECT at FROM cleared)
GROUP BY outcome;

CREATE OR REPLACE VIEW paddle.status AS
WITH passed AS NOT MATERIALIZED (
  SELECT * FROM paddle.ended_checks WHERE error IS NULL AND has_sound_time
), figures AS MATERIALIZED (
  SELECT statement_timestamp() AS as_of,
         settled.total + work.events AS events_received,
         jsonb_build_object('pending', work.events, 'applied', 0, 'unmapped', 0, 'ignored', 0, 'failed', 0)
           || settled.by_state AS events,
         work.total AS queued,
         work.oldest_at AS oldest_pending_at,
         (SELECT last_at FROM paddle.acceptances ORDER BY hour DESC, last_at DESC LIMIT 1)
           AS last_accepted_at,
         (SELECT coalesce(jsonb_object_agg(outcome, count), '{}') FROM (
            SELECT outcome, sum(count) AS count FROM paddle.refusals
            WHERE hour > statement_timestamp() - interval '24 hours' GROUP BY outcome) r) AS refusals,
         (SELECT coalesce(jsonb_object_agg(kind, count), '{}') FROM (
            SELECT kind, count(*) FROM paddle.attention GROUP BY kind) a) AS attention,
         push.backlog AS push_backlog,
         push.oldest_at AS oldest_unpushed_at,
         push.last_error AS push_error,
         checked.finished_at AS last_check_at,
         checked.events_listed,
         checked.events_missed,
         (SELECT max(last_missed_at) FROM paddle.checks
          WHERE last_missed_at <= statement_timestamp() + interval '1 minute') AS last_missed_at,
         compared.finished_at AS last_comparison_at,
         compared.subscriptions_listed,
         compared.subscriptions_held,
         compared.repaired AS subscriptions_repaired,
         -- A check of events that passes says nothing of a comparison that failed.
         coalesce((SELECT error FROM paddle.ended_checks ORDER BY position DESC LIMIT 1),
                  (SELECT error FROM paddle.ended_checks WHERE kind = 'full' ORDER BY position DESC LIMIT 1))
           AS check_error
  FROM (
    SELECT coalesce(sum(count), 0)::bigint AS total,
           coalesce(jsonb_object_agg(label, count), '{}') AS by_state
    FROM paddle.totals WHERE kind = 'event_state'
  ) settled
  CROSS JOIN (
    -- A refold settles all of a subscription's events, even those whose own turn has not come.
    SELECT count(*) AS total, min(queued_at) AS oldest_at,
           count(DISTINCT event_id) FILTER (
             WHERE (SELECT true FROM paddle.outcomes o WHERE o.event_id = q.event_id) IS NULL
           ) AS events
    FROM paddle.queue q
  ) work
  LEFT JOIN (
    SELECT last_error,
           (SELECT count(*) FROM paddle.changes WHERE position > pushed_position) AS backlog,
           (SELECT changed_at FROM paddle.changes WHERE position > pushed_position
            ORDER BY position LIMIT 1) AS oldest_at
    FROM paddle.push_state LIMIT 1
  ) push ON true
  LEFT JOIN (SELECT * FROM passed ORDER BY position DESC LIMIT 1) checked ON true
  LEFT JOIN (SELECT * FROM passed WHERE kind = 'full' ORDER BY position DESC LIMIT 1) compared ON true
), refused AS (
  SELECT outcome, sum(count) AS count FROM paddle.refusals, figures
  WHERE NOT is_unsigned AND hour > last_missed_at - interval '1 hour' AND last_at >= last_missed_at
  GROUP BY outcome
), remedies (outcome, remedy) AS (
  VALUES ('bad_envelope', 'The body is signed, but it is not a Paddle event.'),
         ('incomplete_request', 'The request broke off, or its headers are malformed.'),
         ('wrong_secret', 'The signature does not match. PADDLE_WEBHOOK_SECRET must be this destination''s key.'),
         ('clock_skew', 'The secret is right, but the timestamp is out of tolerance. Check the server''s clock.'),
         ('wrong_path', 'It came to the wrong path, or not as a POST. The destination''s URL must end in /paddle/webhook.'),
         ('too_large', 'The body is over the limit of 2 MiB.'),
         ('error', 'The event was not stored. The service''s log has the cause.'),
         ('no_secret', 'PADDLE_WEBHOOK_SECRET is not set.'),
         ('database_unavailable', 'The database did not take the event. Check PostgreSQL and its disk.'),
         ('overloaded', 'Too many events are waiting. Check how fast PostgreSQL commits.')
), failing AS MATERIALIZED (
  SELECT jsonb_agg(outcome ORDER BY last_at DESC) AS causes,
         string_agg(concat(outcome, ': ', remedy), ' ' ORDER BY last_at DESC) AS remedies
  FROM paddle.standing_refusals LEFT JOIN remedies USING (outcome)
), rules (rank, is_alarm, code, holds, params, reason) AS (
  SELECT rule.* FROM figures, failing, LATERAL (VALUES
    -- A reader's own role, session or replica may be read-only while the database is not.
    (1, true, 'database_read_only',
     CASE WHEN current_setting('default_transaction_read_only') = 'on' THEN EXISTS (
       SELECT FROM pg_settings WHERE name = 'default_transaction_read_only'
         AND source NOT IN ('user', 'database user', 'client', 'session')) END, '{}'::jsonb,
     'The database is read-only, so no event can be stored. '
     || 'Connect to the primary, or turn default_transaction_read_only off.'),

    (2, true, 'disk_full', (SELECT is_full FROM paddle.disk), '{}',
     'The database''s disk is full or failing, so no event can be stored. Make room on it.'),

    (3, true, 'deliveries_failing', causes IS NOT NULL, jsonb_build_object('causes', causes),
     'Deliveries were refused, and none has been accepted since. ' || remedies),

    (4, true, 'needs_attention', attention <> '{}', jsonb_build_object('kinds', attention),
     (SELECT 'On the attention list: ' || string_agg(format('%s (%s)', key, value), ', ' ORDER BY key)
             || '. Run "paddle-ledger attention" to see each.'
      FROM jsonb_each_text(attention))),

    (5, true, 'work_stalled',
     oldest_pending_at NOT BETWEEN as_of - interval '1 minute' AND as_of + interval '1 minute', '{}',
     'Work has been pending for over a minute. Check that a projector is running.'),

    (6, true, 'push_stalled',
     oldest_unpushed_at NOT BETWEEN as_of - interval '1 minute' AND as_of + interval '1 minute',
     jsonb_build_object('error', push_error),
     'Changes have waited for over a minute to be pushed to CHANGES_URL. '
     || 'If push is no longer wanted, run DELETE FROM paddle.push_state. '
     || coalesce('The last try failed: ' || push_error, 'Otherwise, start a projector with it set.')),

    (7, true, 'webhooks_missed', last_missed_at > coalesce(last_accepted_at, '-infinity'),
     (SELECT jsonb_build_object('refusals', coalesce(jsonb_object_agg(outcome, count), '{}')) FROM refused),
     'An event never came by webhook, and no webhook has been accepted since. ' || coalesce(
       (SELECT 'The likely cause is that deliveries were refused: '
               || string_agg(format('%s (%s)', outcome, count), ', ' ORDER BY count DESC, outcome) || '.'
        FROM refused),
       'None was refused either, so check that Paddle''s destination is active and has the right URL, '
       || 'and that no proxy drops its signature.')),

    (8, false, 'check_failed', check_error IS NOT NULL,
     jsonb_build_object('error', check_error), 'The last check against Paddle failed: ' || check_error),

    (9, false, 'never_checked', check_error IS NULL AND last_check_at IS NULL, '{}',
     'No check against Paddle has finished yet. Run "paddle-ledger reconcile".'),

    (10, false, 'check_too_old', check_error IS NULL AND last_check_at < as_of - interval '1 hour', '{}',
     'The last check against Paddle is over an hour old. Run "paddle-ledger reconcile".'),

    (11, false, 'never_compared',
     check_error IS NULL AND last_check_at IS NOT NULL AND last_comparison_at IS NULL, '{}',
     'The subscriptions have not been compared with Paddle''s yet. Run "paddle-ledger reconcile".'),

    (12, false, 'comparison_too_old',
     check_error IS NULL AND last_comparison_at < as_of - interval '2 days', '{}',
     'The last comparison with Paddle is over two days old. Run "paddle-ledger reconcile".')
  ) AS rule
), found AS (
  SELECT CASE WHEN bool_or(is_alarm) THEN 'attention' WHEN count(*) > 0 THEN 'unverified' ELSE 'ok' END
           AS verdict,
         coalesce(array_agg(reason ORDER BY rank), '{}') AS reasons,
         coalesce(bool_and(is_alarm), true) AS is_verified,
         coalesce(jsonb_agg(jsonb_build_object('code', code, 'params', params) ORDER BY rank), '[]')
           AS findings
  FROM rules WHERE holds
)
SELECT verdict, reasons, is_verified, figures.*, findings,
       (SELECT count(*) FROM paddle.outdated_events) AS outdated_events,
       (SELECT coalesce(sum(events_missed), 0) FROM paddle.checks
        WHERE events_missed > 0
          AND finished_at BETWEEN as_of - interval '24 hours' AND as_of + interval '1 minute')
         AS recent_events_missed
FROM figures, found;
`;
}
