import { SqlMigration } from './sql-migration.js';

/** A site that reads by customer id has no tokens and no links, and hears nothing of accounts. */
const isUndecided = (ids: string): string => /* sql */ `
  (EXISTS (SELECT FROM paddle.tokens) OR EXISTS (SELECT FROM paddle.links))
  AND NOT EXISTS (SELECT FROM paddle.links l WHERE l.subscription_id IN (${ids}))
  AND NOT EXISTS (SELECT FROM paddle.flags WHERE entity_id IN (${ids}) AND kind = 'invalid_token')`;

/** Paddle never gives up on an invoice, so there is nothing to wait for. */
const UNPAID_SINCE = /* sql */ `
  (CASE collection_mode WHEN 'manual' THEN '-infinity' ELSE coalesce(past_due_since, last_occurred_at) END)`;

/** One SELECT for each kind of item. `detail` is `params` as a sentence, and `revision` lists its causes. */
const ITEMS = [
  /* sql */ `
SELECT 'unmapped_price', price_id COLLATE "C", since,
       format('No plan for this price of product %s. %s waiting: %s.', coalesce(product_id, '(unknown)'),
              CASE WHEN transaction_id IS NULL THEN 'Subscriptions' ELSE 'Purchases' END, waiting)
         || coalesce(' It holds ' || nullif(array_to_string(held_plans, ', '), '') || '.', ''),
       subscription_id, revision,
       jsonb_build_object('product_id', product_id, 'waiting', waiting, 'held_plans', held_plans,
                          'transaction_id', transaction_id)
FROM (
  SELECT price_id, min(product_id) AS product_id, min(since) AS since, count(*) AS waiting,
         min(subscription_id COLLATE "C") AS subscription_id, min(transaction_id) AS transaction_id,
         string_agg(cause, ' ' ORDER BY cause COLLATE "C") COLLATE "C" AS revision,
         jsonb_agg(DISTINCT holds) FILTER (WHERE holds IS NOT NULL) AS holds
  FROM (
    SELECT price_id, product_id, since, holds, subscription_id, NULL AS transaction_id,
           subscription_id || '@' || extract(epoch FROM since) AS cause
    FROM paddle.unmapped_items WHERE status <> 'canceled'
    UNION ALL
    SELECT price_id, product_id, purchased_at, NULL, NULL, transaction_id, transaction_id
    FROM paddle.purchases WHERE plan IS NULL AND NOT is_ignored AND NOT is_refunded
  ) buyers GROUP BY price_id
) prices, LATERAL (
  SELECT ARRAY(SELECT DISTINCT plan #>> '{}' FROM jsonb_path_query(holds, '$[*][*]') AS plan ORDER BY 1)
) held (held_plans)`,

  /* sql */ `
SELECT kind, subject, since, detail,
       CASE WHEN kind = 'failed_event' THEN (SELECT o.subscription_id FROM paddle.outcomes o WHERE o.event_id = subject)
            WHEN NOT EXISTS (SELECT FROM paddle.transactions WHERE transaction_id = entity_id COLLATE "default")
            THEN entity_id END,
       revision, params
FROM paddle.flags WHERE kind <> 'awaited_token'`,

  /* sql */ `
SELECT kind, a.adjustment_id, a.first_occurred_at,
       format('A %s of transaction %s (subscription: %s) was approved.',
              replace(concat_ws(' ', a.type, a.action), '_', ' '), a.transaction_id, coalesce(tied.id, 'none')),
       tied.id, a.status,
       jsonb_build_object('action', a.action, 'type', a.type, 'transaction_id', a.transaction_id)
FROM paddle.adjustments a, replace(a.action, '_warning', '') AS kind, LATERAL (
  SELECT coalesce(a.subscription_id, (
    SELECT min(o.subscription_id) FROM paddle.events e JOIN paddle.outcomes o USING (event_id)
    WHERE e.entity_id = a.transaction_id)) AS id
) tied, LATERAL (
  -- What it returned: purchases, a period of the subscription, or both.
  SELECT bool_or(quantities <> '{}') AS still_grants, bool_and(is_ignored) AS are_ignored,
         coalesce(a.line_ids <@ array_agg(line_id), false) OR coalesce((
           SELECT is_one_time FROM paddle.transactions WHERE transaction_id = a.transaction_id COLLATE "default"
         ), false) AS is_only_purchases
  FROM paddle.purchases p LEFT JOIN unnest(p.line_ids) AS line_id ON true
  WHERE p.transaction_id = a.transaction_id COLLATE "default" AND (a.line_ids IS NULL OR line_id = ANY (a.line_ids))
) purchases
LEFT JOIN LATERAL (
  SELECT is_entitled, is_ignored FROM paddle.subscriptions WHERE subscription_id = tied.id COLLATE "default" LIMIT 1
) s ON true
WHERE a.action IN ('refund', 'chargeback', 'chargeback_warning') AND a.status = 'approved'
  AND CASE WHEN a.action = 'refund' THEN NOT a.is_tax_only AND (still_grants OR s.is_entitled AND NOT is_only_purchases)
           ELSE (coalesce(are_ignored, NOT is_only_purchases) AND (is_only_purchases OR s.is_ignored)) IS NOT TRUE END
  AND (
    -- As in the fold, a reversal pairs with an adjustment that is marked as reversed, or else with the oldest.
    SELECT count(*) FILTER (WHERE is_reversal AND first_occurred_at >= a.first_occurred_at) = 0
        OR count(*) FILTER (WHERE is_reversal) <= count(*) FILTER (WHERE action = a.action AND (status = 'reversed'
             OR status = 'approved' AND (first_occurred_at, adjustment_id) < (a.first_occurred_at, a.adjustment_id)))
    FROM paddle.adjustments, LATERAL (SELECT action = a.action || '_reverse' AND status = 'approved') r (is_reversal)
    WHERE transaction_id = a.transaction_id)`,

  /* sql */ `
SELECT 'duplicate_subscription', 'dup_' || left(md5(jsonb_build_array(account_id, resource, plan)::text), 24),
       since,
       format('Account %s pays for %s %s times: %s.', account_id || coalesce(' (' || resource || ')', ''), plan,
              cardinality(ids), array_to_string(ids[:5], ', ')),
       ids[cardinality(ids)], array_to_string(ids, ' '),
       jsonb_build_object('account_id', account_id, 'resource', resource, 'plan', plan,
                          'subscription_ids', ids[:5], 'count', cardinality(ids))
FROM paddle.suspected_duplicates suspect, LATERAL (
  SELECT resource, plan, array_agg(subscription_id ORDER BY subscription_id COLLATE "C") AS ids,
         max(first_occurred_at) AS since
  FROM paddle.single_plans WHERE account_id = suspect.account_id GROUP BY resource, plan HAVING count(*) > 1
) duplicates`,

  /* sql */ `
SELECT 'unpaid', subscription_id, since,
       CASE WHEN is_invoiced THEN 'Its invoice is past due, and Paddle never ends such a subscription by itself.'
            ELSE 'It has been past due for over 45 days.' END || ' Access stays.',
       subscription_id, extract(epoch FROM since)::text, jsonb_build_object('is_invoiced', is_invoiced)
FROM paddle.subscriptions, LATERAL (
  SELECT coalesce(past_due_since, last_occurred_at) AS since,
         collection_mode IS NOT DISTINCT FROM 'manual' AS is_invoiced
) debt
WHERE status = 'past_due' AND is_entitled AND ${UNPAID_SINCE} <= now() - interval '45 days'`,

  /* sql */ `
SELECT 'overdue', subscription_id, least(current_period_end, scheduled_change_at),
       'Its period or scheduled change ended over a day ago, with no word since. Access stays.',
       subscription_id, extract(epoch FROM least(current_period_end, scheduled_change_at))::text,
       '{"cause": "period"}'
FROM paddle.subscriptions
WHERE is_entitled AND least(current_period_end, scheduled_change_at) < now() - interval '1 day'
  AND last_occurred_at < now() - interval '1 day'`,

  /* sql */ `
SELECT 'overdue', subscription_id, scheduled_change_at,
       'It was to resume over a day ago, and is still paused here. It has no access.',
       subscription_id, extract(epoch FROM scheduled_change_at)::text, '{"cause": "resume"}'
FROM paddle.subscriptions
WHERE status = 'paused' AND scheduled_change_action = 'resume' AND NOT is_ignored
  AND scheduled_change_at < now() - interval '1 day'`,

  /* sql */ `
SELECT 'overdue', subscription_id, min(paid_at),
       format('Transaction %s paid for it over an hour ago, and no event has described it. It has no access.',
              min(transaction_id)),
       subscription_id, 'undescribed', jsonb_build_object('cause', 'payment', 'transaction_id', min(transaction_id))
FROM paddle.transactions WHERE awaits_subscription AND paid_at < now() - interval '1 hour'
GROUP BY subscription_id`,

  /* sql */ `
SELECT 'unlisted', subscription_id, since,
       'The last comparison did not find it at Paddle. Check that the API key is of the right account. Access stays.',
       subscription_id, extract(epoch FROM since)::text, '{}'
FROM paddle.unlisted JOIN paddle.subscriptions USING (subscription_id) WHERE is_entitled`,

  /* sql */ `
SELECT 'unlinked', subscription_id, first_occurred_at,
       format('This %s subscription of customer %s belongs to no account.', status, customer_id),
       subscription_id, customer_id, jsonb_build_object('status', status, 'customer_id', customer_id)
FROM paddle.subscriptions s
WHERE account_id IS NULL AND status <> 'canceled' AND NOT is_ignored AND ${isUndecided('s.subscription_id')}`,

  /* sql */ `
SELECT 'unlinked', transaction_id, paid_at,
       format('This purchase of customer %s belongs to no account.', customer_id),
       subscription_id, customer_id, jsonb_build_object('status', 'paid', 'customer_id', customer_id)
FROM paddle.transactions t
WHERE transaction_id = ANY (ARRAY(
    SELECT transaction_id FROM paddle.purchases WHERE account_id IS NULL AND quantities <> '{}'))
  AND ${isUndecided('t.transaction_id, t.subscription_id')}`,
];

/** The list of what needs an admin. */
export class Attention1798761600014 extends SqlMigration {
  protected readonly sql = /* sql */ `
-- Another product on the same Paddle account may have any number of subscriptions, none with an account.
CREATE INDEX subscriptions_unlinked ON paddle.subscriptions (subscription_id)
  WHERE account_id IS NULL AND status <> 'canceled' AND NOT is_ignored;
CREATE INDEX subscriptions_by_resume_date ON paddle.subscriptions (scheduled_change_at)
  WHERE status = 'paused' AND scheduled_change_action = 'resume';
CREATE INDEX subscriptions_unpaid ON paddle.subscriptions (${UNPAID_SINCE}) WHERE status = 'past_due';
CREATE INDEX links_by_account ON paddle.links (account_id);

-- The entitled subscriptions that the last comparison did not find at Paddle.
CREATE TABLE paddle.unlisted (
  subscription_id text PRIMARY KEY,
  since           timestamptz NOT NULL DEFAULT now()
);

-- The plans that an account and resource should pay for only once, by each subscription that does.
CREATE VIEW paddle.single_plans AS
SELECT account_id, resource, plan, subscription_id, first_occurred_at
FROM paddle.subscriptions, unnest(plans || held_plans) AS plan
WHERE status <> 'canceled' AND plan NOT IN (SELECT p.plan FROM paddle.plans p WHERE stackable);

-- The accounts worth looking at for duplicates, so that the list need not group every subscription.
CREATE TABLE paddle.suspected_duplicates (account_id text PRIMARY KEY);

-- A paused subscription can change plans with no row in the feed, so beside another it stays suspect.
CREATE FUNCTION paddle.suspect_duplicates(accounts text[]) RETURNS void LANGUAGE plpgsql AS $$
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
SELECT paddle.suspect_duplicates(ARRAY(
  SELECT account_id FROM paddle.subscriptions WHERE account_id IS NOT NULL GROUP BY 1 HAVING count(*) > 1));

-- The feed's writers take turns, so of two subscriptions that are stored at once the later sees both.
CREATE FUNCTION paddle.watch_for_duplicates() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  accounts text[] := ARRAY(
    SELECT DISTINCT account_id FROM added WHERE subscription_id IS NOT NULL AND account_id IS NOT NULL);
BEGIN
  IF accounts <> '{}' THEN PERFORM paddle.suspect_duplicates(accounts); END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER watch_for_duplicates AFTER INSERT ON paddle.changes REFERENCING NEW TABLE AS added
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.watch_for_duplicates();

-- Revisions are written differently from here on, and a dismissal that holds must go on holding.
UPDATE paddle.dismissals d SET revision = '(holds)' FROM paddle.concerns c
WHERE (c.kind, c.subject, c.revision) = (d.kind, d.subject, d.revision);

-- Dismissed or not.
CREATE OR REPLACE VIEW paddle.concerns (kind, subject, since, detail, subscription_id, revision, params) AS${ITEMS.join('\n\nUNION ALL')};

UPDATE paddle.dismissals d SET revision = c.revision FROM paddle.concerns c
WHERE (c.kind, c.subject, '(holds)') = (d.kind, d.subject, d.revision);

-- A dismissal covers the causes that the admin saw. One fewer is no news, and one more is.
CREATE VIEW paddle.judged_concerns AS
SELECT c.*, md5(c.revision) AS fingerprint, coalesce((
  SELECT d.revision = c.revision OR NOT EXISTS (
    SELECT string_to_table(c.revision, ' ') EXCEPT SELECT string_to_table(d.revision, ' '))
  FROM paddle.dismissals d WHERE d.kind = c.kind AND d.subject = c.subject
), false) AS is_dismissed
FROM paddle.concerns c;

CREATE OR REPLACE VIEW paddle.attention AS
SELECT kind, subject, since, detail, subscription_id, params, fingerprint
FROM paddle.judged_concerns WHERE NOT is_dismissed;
`;
}
