import { dataOf } from '#domain/log/event';
import { storableCustomData } from '#domain/subscription/custom-data';
import {
  catalogIdsOf,
  foldSubscription,
  type SubscriptionFold,
} from '#domain/subscription/fold-subscription';
import { readSubscription, type SubscriptionFacts } from '#domain/subscription/read-subscription';
import type { Subscription } from '#domain/subscription/subscription';
import {
  ACCESS_COLUMNS,
  type SubscriptionAccess,
  subscriptionSource,
  subscriptionStakes,
} from '#domain/subscription/subscription-access';
import type { DerivedTable } from '../engine/derived-table.js';
import { fills, type Projection } from '../engine/projection.js';
import { readBodies } from '../engine/read-histories.js';
import { ACCOUNT_PLANS, accountPlansOf, readingsOf } from './account-plans.js';
import { strayCharges } from './charges.js';

export const SUBSCRIPTIONS: DerivedTable<Subscription, keyof SubscriptionAccess> = {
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
    past_due_since: 'timestamptz',
    is_ignored: 'boolean',
    has_had_trial: 'boolean',
    started_at: 'timestamptz',
    trial_ends_at: 'timestamptz',
    currency_code: 'text',
    billing_interval: 'text',
    billing_frequency: 'integer',
  },
  recall: ACCESS_COLUMNS,
};

/** A buyer can put megabytes in `custom_data`. So much is read again for the one event that counts. */
const MAX_CACHED_CUSTOM_DATA = 4096;
const LEFT_IN_BODY = '';

export const SUBSCRIPTION: Projection<SubscriptionFacts, SubscriptionFold> = {
  kind: 'subscription',
  version: 1,
  eventTypes: [
    'subscription.activated',
    'subscription.canceled',
    'subscription.created',
    'subscription.imported',
    'subscription.past_due',
    'subscription.paused',
    'subscription.resumed',
    'subscription.trialing',
    'subscription.updated',
  ],

  read(data, body) {
    const facts = readSubscription(data, body);
    const { custom_data = '' } = facts.details;
    if (custom_data.length > MAX_CACHED_CUSTOM_DATA) facts.details.custom_data = LEFT_IN_BODY;
    return facts;
  },
  catalogIds: catalogIdsOf,
  fold: foldSubscription,
  async complete(tx, subscriptions) {
    const bulky = subscriptions.filter(({ custom_data }) => custom_data === LEFT_IN_BODY);
    const byEvent = new Map(
      bulky.map((subscription) => [subscription.last_event_id, subscription]),
    );
    await readBodies(tx, [...byEvent.keys()], (eventId, body) => {
      byEvent.get(eventId)!.custom_data = storableCustomData(dataOf(body).custom_data, body);
    });
  },

  tables: [
    fills(SUBSCRIPTIONS, (subscription) => [subscription]),
    fills(ACCOUNT_PLANS, (subscription) => accountPlansOf([subscriptionSource(subscription)])),
  ],
  transitions: (stored, wanted) =>
    readingsOf(
      stored(SUBSCRIPTIONS).map(subscriptionSource),
      stored(ACCOUNT_PLANS),
      wanted(SUBSCRIPTIONS).map(subscriptionSource),
    ),
  stakes: subscriptionStakes,
  touches: (tx, ids) => strayCharges(tx, 'subscription_id', ids),
};
