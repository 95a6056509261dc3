import type { Facts } from '#domain/event';
import type { Folded } from '#domain/fold';
import type { TableShape } from './sync-table.js';

export interface DerivedTable extends TableShape {
  /** The kinds of event that can put rows here. */
  kinds: Facts['kind'][];
  rowsOf(folded: Folded): readonly object[];
}

export const SUBSCRIPTIONS: DerivedTable = {
  name: 'subscriptions',
  key: ['subscription_id'],
  columns: {
    subscription_id: 'text',
    customer_id: 'text',
    status: 'text',
    is_entitled: 'boolean',
    plans: 'text[]',
    held_plans: 'text[]',
    quantities: 'jsonb',
    items: 'jsonb',
    current_period_start: 'timestamptz',
    current_period_end: 'timestamptz',
    scheduled_change_action: 'text',
    scheduled_change_at: 'timestamptz',
    next_billed_at: 'timestamptz',
    paused_at: 'timestamptz',
    canceled_at: 'timestamptz',
    collection_mode: 'text',
    custom_data: 'jsonb',
    account_id: 'text',
    resource: 'text',
    catalog_ids: 'text[]',
    first_occurred_at: 'timestamptz',
    last_event_id: 'text',
    last_occurred_at: 'timestamptz',
  },
  recall: [
    'customer_id',
    'account_id',
    'resource',
    'status',
    'is_entitled',
    'plans',
    'held_plans',
    'quantities',
    'current_period_end',
  ],
  kinds: ['subscription'],
  rowsOf: ({ subscription }) => (subscription ? [subscription] : []),
};

const ACCOUNT_PLANS: DerivedTable = {
  name: 'account_plans',
  key: ['subscription_id', 'plan'],
  columns: {
    subscription_id: 'text',
    plan: 'text',
    account_id: 'text',
    resource: 'text',
    quantity: 'bigint',
  },
  kinds: ['subscription'],
  rowsOf: ({ subscription }) => {
    if (!subscription?.is_entitled || subscription.account_id === null) return [];
    const { subscription_id, account_id, resource } = subscription;
    const plans = Object.entries(subscription.quantities);
    if (plans.length === 0) plans.push(['', 0]);
    return plans.map(([plan, quantity]) => ({
      subscription_id,
      plan,
      account_id,
      resource,
      quantity,
    }));
  },
};

const ADJUSTMENTS: DerivedTable = {
  name: 'adjustments',
  key: ['adjustment_id'],
  columns: {
    adjustment_id: 'text',
    action: 'text',
    status: 'text',
    type: 'text',
    transaction_id: 'text',
    subscription_id: 'text',
    customer_id: 'text',
    amount: 'text',
    currency_code: 'text',
    first_occurred_at: 'timestamptz',
  },
  kinds: ['adjustment'],
  rowsOf: ({ adjustment }) => (adjustment ? [adjustment] : []),
};

const FLAGS: DerivedTable = {
  name: 'flags',
  key: ['entity_id', 'kind', 'subject'],
  columns: {
    entity_id: 'text',
    kind: 'text',
    subject: 'text',
    since: 'timestamptz',
    detail: 'text',
    revision: 'text',
    tokens: 'text[]',
  },
  kinds: ['subscription', 'adjustment', 'other'],
  rowsOf: ({ flags }) => flags,
};

/** Where the parts of a fold are stored. */
export const DERIVED_TABLES = [SUBSCRIPTIONS, ACCOUNT_PLANS, ADJUSTMENTS, FLAGS];
