import { SqlMigration } from './sql-migration.js';

/** The morning check. Each rule of the verdict gives a code, its parameters and a sentence. */
export class Status1798761600012 extends SqlMigration {
  protected readonly sql = /* sql */ `
CREATE OR REPLACE VIEW paddle.status AS
WITH passed AS NOT MATERIALIZED (
  SELECT * FROM paddle.checks WHERE kind <> 'import' AND error IS NULL AND finished_at IS NOT NULL
), ended AS NOT MATERIALIZED (
  SELECT position, kind,
         coalesce(error, CASE WHEN finished_at IS NULL THEN 'Its process stopped halfway.' END) AS error
  FROM paddle.checks
  WHERE kind <> 'import' AND (error IS NOT NULL OR finished_at IS NOT NULL
                              OR alive_at < statement_timestamp() - interval '1 minute')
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
         (SELECT max(last_missed_at) FROM paddle.checks) AS last_missed_at,
         compared.finished_at AS last_comparison_at,
         compared.subscriptions_listed,
         compared.subscriptions_held,
         compared.repaired AS subscriptions_repaired,
         -- A check of events that passes says nothing of a comparison that failed.
         coalesce((SELECT error FROM ended ORDER BY position DESC LIMIT 1),
                  (SELECT error FROM ended WHERE kind = 'full' ORDER BY position DESC LIMIT 1))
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
  LEFT JOIN (SELECT * FROM passed ORDER BY finished_at DESC LIMIT 1) checked ON true
  LEFT JOIN (SELECT * FROM passed WHERE kind = 'full' ORDER BY finished_at DESC LIMIT 1) compared ON true
), refused AS (
  SELECT outcome, sum(count) AS count FROM paddle.refusals, figures
  WHERE hour > last_missed_at - interval '1 hour' AND last_at >= last_missed_at GROUP BY outcome
), rules (rank, is_alarm, code, holds, params, reason) AS (
  SELECT rule.* FROM figures, LATERAL (VALUES
    (1, true, 'needs_attention', attention <> '{}', jsonb_build_object('kinds', attention),
     (SELECT 'On the attention list: ' || string_agg(format('%s (%s)', key, value), ', ' ORDER BY key)
             || '. Run "paddle-ledger attention" to see each.'
      FROM jsonb_each_text(attention))),

    (2, true, 'work_stalled', oldest_pending_at < as_of - interval '1 minute', '{}',
     'Work has been pending for over a minute. Check that a projector is running.'),

    (3, true, 'push_stalled', oldest_unpushed_at < as_of - interval '1 minute',
     jsonb_build_object('error', push_error),
     'Changes have waited for over a minute to be pushed to CHANGES_URL. '
     || 'If push is no longer wanted, run DELETE FROM paddle.push_state. '
     || coalesce('The last try failed: ' || push_error, 'Otherwise, start a projector with it set.')),

    (4, true, 'webhooks_missed', last_missed_at > coalesce(last_accepted_at, '-infinity'),
     (SELECT jsonb_build_object('refusals', coalesce(jsonb_object_agg(outcome, count), '{}')) FROM refused),
     'An event never came by webhook, and no webhook has been accepted since. ' || coalesce(
       (SELECT 'The likely cause is that deliveries were refused: '
               || string_agg(format('%s (%s)', outcome, count), ', ' ORDER BY count DESC, outcome) || '.'
        FROM refused),
       'None was refused either, so check that Paddle''s destination is active and has the right URL.')),

    (5, false, 'check_failed',
     check_error IS NOT NULL AND (last_check_at >= as_of - interval '1 hour') IS NOT TRUE,
     jsonb_build_object('error', check_error), 'The last check against Paddle failed: ' || check_error),

    (6, false, 'never_checked', check_error IS NULL AND last_check_at IS NULL, '{}',
     'No check against Paddle has finished yet. Run "paddle-ledger reconcile".'),

    (7, false, 'check_too_old', check_error IS NULL AND last_check_at < as_of - interval '1 hour', '{}',
     'The last check against Paddle is over an hour old. Run "paddle-ledger reconcile".')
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
       (SELECT count(*) FROM paddle.outdated_events) AS outdated_events
FROM figures, found;
`;
}
