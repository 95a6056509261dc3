import { SqlMigration } from './sql-migration.js';

/** The list of what needs an admin. An item's kind is its code, and `detail` words its `params`. */
export class Attention1798761600011 extends SqlMigration {
  protected readonly sql = /* sql */ `
-- The entitled subscriptions that the last comparison did not find at Paddle.
CREATE TABLE paddle.unlisted (
  subscription_id text PRIMARY KEY,
  since           timestamptz NOT NULL DEFAULT now()
);

-- Dismissed or not. A revision changes when something new happens to its item.
CREATE OR REPLACE VIEW paddle.concerns (kind, subject, since, detail, subscription_id, revision, params) AS
SELECT 'unmapped_price', i.price_id COLLATE "C", min(i.since),
       format('No plan for this price of product %s. Subscriptions waiting: %s.',
              coalesce(min(i.product_id), '(unknown)'), count(*)),
       min(subscription_id COLLATE "C"),
       concat(count(*), ':', extract(epoch FROM max(i.last_occurred_at))) COLLATE "C",
       jsonb_build_object('product_id', min(i.product_id), 'waiting', count(*))
FROM paddle.unmapped_items i
WHERE i.status <> 'canceled'
GROUP BY i.price_id

UNION ALL
SELECT kind, subject, since, detail,
       CASE WHEN kind <> 'failed_event' THEN entity_id
            ELSE (SELECT o.subscription_id FROM paddle.outcomes o WHERE o.event_id = subject) END,
       revision, params
FROM paddle.flags

-- A site that reads by customer id has no tokens and no links, and hears nothing of accounts.
UNION ALL
SELECT 'unlinked', subscription_id, first_occurred_at,
       format('This %s subscription of customer %s belongs to no account.', status, customer_id),
       subscription_id, last_event_id, jsonb_build_object('status', status, 'customer_id', customer_id)
FROM paddle.subscriptions
WHERE account_id IS NULL AND status <> 'canceled'
  AND (EXISTS (SELECT FROM paddle.tokens) OR EXISTS (SELECT FROM paddle.links))

UNION ALL
SELECT a.action, a.adjustment_id, a.first_occurred_at,
       format('A %s of transaction %s (subscription: %s) was approved. Access is unchanged.',
              concat_ws(' ', a.type, a.action), a.transaction_id, coalesce(tied.id, 'none')),
       tied.id, a.status,
       jsonb_build_object('action', a.action, 'type', a.type, 'transaction_id', a.transaction_id)
FROM paddle.adjustments a
CROSS JOIN LATERAL (
  SELECT coalesce(a.subscription_id, (
    SELECT min(o.subscription_id) FROM paddle.events e JOIN paddle.outcomes o USING (event_id)
    WHERE e.entity_id = a.transaction_id)) AS id
) tied
WHERE a.action IN ('refund', 'chargeback') AND a.status = 'approved'
  AND NOT EXISTS (
    SELECT FROM paddle.adjustments reversal
    WHERE reversal.transaction_id = a.transaction_id AND reversal.action = a.action || '_reverse'
      AND reversal.status = 'approved' AND reversal.first_occurred_at >= a.first_occurred_at
  )

UNION ALL
SELECT 'overdue', subscription_id, least(current_period_end, scheduled_change_at),
       'Its period or scheduled change ended over a day ago, with no word since. Access stays.',
       subscription_id, last_event_id, '{}'
FROM paddle.subscriptions
WHERE is_entitled AND least(current_period_end, scheduled_change_at) < now() - interval '1 day'
  AND last_occurred_at < now() - interval '1 day'

UNION ALL
SELECT 'unlisted', subscription_id, since,
       'The last comparison did not find it at Paddle. Check that the API key is of the right account. Access stays.',
       subscription_id, extract(epoch FROM since)::text, '{}'
FROM paddle.unlisted JOIN paddle.subscriptions USING (subscription_id) WHERE is_entitled;

CREATE OR REPLACE VIEW paddle.attention AS
SELECT kind, subject, since, detail, subscription_id, params
FROM paddle.concerns c
WHERE NOT EXISTS (
  SELECT FROM paddle.dismissals d
  WHERE d.kind = c.kind AND d.subject = c.subject AND d.revision = c.revision
);
`;
}
