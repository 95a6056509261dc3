import { SqlMigration } from './sql-migration.js';

/** What the fold writes. `reproject` can rebuild every table here. */
export class Projection1798761600003 extends SqlMigration {
  protected readonly sql = /* sql */ `
-- What became of each event. "facts" keeps the few hundred bytes that the fold read from the
-- body, so that a new event does not parse its subscription's whole history again.
CREATE TABLE paddle.outcomes (
  event_id        text COLLATE "C" PRIMARY KEY,
  event_type      text COLLATE "C" NOT NULL,
  occurred_at     timestamptz NOT NULL,
  subscription_id text COLLATE "C",
  customer_id     text COLLATE "C",
  state           text COLLATE "C" NOT NULL,
  reason          text,
  facts           text
);
CREATE INDEX outcomes_for_listing ON paddle.outcomes (state, event_type, occurred_at, event_id);
-- A subscription's own events are found through the log. This finds its payments and refunds.
CREATE INDEX outcomes_related ON paddle.outcomes (subscription_id)
  WHERE subscription_id IS NOT NULL AND event_type NOT LIKE 'subscription.%';

CREATE VIEW paddle.event_states AS
SELECT event_id,
       CASE WHEN o.state IS NOT NULL THEN o.subscription_id
            WHEN e.event_type LIKE 'subscription.%' THEN nullif(e.entity_id, event_id)
       END AS subscription_id,
       coalesce(o.state, 'pending') AS state,
       o.reason
FROM paddle.events e LEFT JOIN paddle.outcomes o USING (event_id);

-- The columns that a site joins on keep the database's own collation, as the site's do.
CREATE TABLE paddle.subscriptions (
  subscription_id         text PRIMARY KEY,
  customer_id             text NOT NULL,
  status                  text NOT NULL,
  is_entitled             boolean NOT NULL,
  plans                   text[] NOT NULL DEFAULT '{}',
  held_plans              text[] NOT NULL DEFAULT '{}',
  quantities              jsonb NOT NULL DEFAULT '{}',
  items                   jsonb NOT NULL DEFAULT '[]',
  current_period_start    timestamptz,
  current_period_end      timestamptz,
  scheduled_change_action text,
  scheduled_change_at     timestamptz,
  next_billed_at          timestamptz,
  paused_at               timestamptz,
  canceled_at             timestamptz,
  collection_mode         text,
  custom_data             jsonb,
  account_id              text,
  resource                text,
  catalog_ids             text[] NOT NULL DEFAULT '{}',
  first_occurred_at       timestamptz,
  last_event_id           text NOT NULL,
  last_occurred_at        timestamptz NOT NULL
);
CREATE INDEX subscriptions_by_customer ON paddle.subscriptions (customer_id);
CREATE INDEX subscriptions_by_account ON paddle.subscriptions (account_id)
  WHERE account_id IS NOT NULL OR status <> 'canceled';
-- A hash stands for the plans, as a long list of them would not fit in an index.
CREATE INDEX subscriptions_for_listing ON paddle.subscriptions
  (status, hash_array_extended(plans || held_plans, 0), subscription_id COLLATE "C");
CREATE INDEX subscriptions_by_due_date
  ON paddle.subscriptions (least(current_period_end, scheduled_change_at)) WHERE is_entitled;

-- Items live in their subscription's row, so that an event costs one write however many it has.
CREATE VIEW paddle.subscription_items AS
SELECT s.subscription_id, i.*
FROM paddle.subscriptions s,
     jsonb_to_recordset(s.items) AS i(price_id text, product_id text, quantity integer, plan text);

CREATE INDEX subscriptions_unmapped ON paddle.subscriptions (status) WHERE items @> '[{"plan": null}]';
CREATE VIEW paddle.unmapped_items AS
SELECT s.subscription_id, s.status, s.last_occurred_at, i.price_id, i.product_id, i.since
FROM paddle.subscriptions s,
     jsonb_to_recordset(s.items) AS i(price_id text, product_id text, plan text, since timestamptz)
WHERE s.items @> '[{"plan": null}]' AND i.plan IS NULL;

-- The plans that each entitled, bound subscription grants, laid out for one index probe.
-- The plan '' stands for a subscription that is entitled and has no plan.
CREATE TABLE paddle.account_plans (
  subscription_id text COLLATE "C",
  plan            text,
  account_id      text NOT NULL,
  resource        text,
  quantity        bigint NOT NULL,
  PRIMARY KEY (subscription_id, plan)
);
CREATE INDEX account_plans_by_account
  ON paddle.account_plans (account_id, plan, coalesce(resource, ''));

CREATE TABLE paddle.adjustments (
  adjustment_id     text COLLATE "C" PRIMARY KEY,
  action            text NOT NULL,
  status            text NOT NULL,
  type              text,
  transaction_id    text COLLATE "C",
  subscription_id   text COLLATE "C",
  customer_id       text COLLATE "C",
  amount            text,
  currency_code     text,
  first_occurred_at timestamptz NOT NULL
);
CREATE INDEX adjustments_by_transaction ON paddle.adjustments (transaction_id);
CREATE INDEX adjustments_for_listing ON paddle.adjustments (action, adjustment_id);

CREATE TABLE paddle.flags (
  entity_id text COLLATE "C",
  kind      text,
  subject   text COLLATE "C",
  since     timestamptz NOT NULL,
  detail    text NOT NULL,
  revision  text COLLATE "C" NOT NULL,
  tokens    text[],
  PRIMARY KEY (entity_id, kind, subject)
);
`;
}
