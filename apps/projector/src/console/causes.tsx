import type { ComponentChildren } from 'preact';
import type { Wording } from '#domain/finding';
import { count } from '#infra/numbers';
import type { AttentionCodes, AttentionKind } from '../features/attention/attention-item.js';
import { words } from './format.js';
import { WithLinks } from './parts/id-links.js';

interface Cause {
  title: string;
  advice: string;
  /** Beside dismissing, which suits every kind. */
  remedy?: 'map' | 'replay' | 'link' | 'reconcile' | 'paddle';
}

export const CAUSES: Record<AttentionKind, Cause> = {
  unmapped_price: {
    title: 'Unmapped prices',
    advice: 'Customers have these, and the catalog gives them no plan.',
    remedy: 'map',
  },
  failed_event: {
    title: 'Failed events',
    advice:
      'These could not be read or stored. Until they are, access follows the other events, and may be wrong.',
    remedy: 'replay',
  },
  link_conflict: {
    title: 'Conflicting tokens',
    advice: 'A later checkout token named another account. The first one still holds.',
    remedy: 'link',
  },
  invalid_token: {
    title: 'Invalid tokens',
    advice: 'These came with a checkout token that nobody was given.',
    remedy: 'link',
  },
  chargeback: {
    title: 'Chargebacks',
    advice:
      'A subscription keeps its access until it is canceled at Paddle, and a purchase until all of it has gone back.',
    remedy: 'paddle',
  },
  refund: {
    title: 'Refunds',
    advice:
      'The buyer still has access: a subscription until it is canceled at Paddle, and a purchase until all of it has gone back.',
    remedy: 'paddle',
  },
  duplicate_subscription: {
    title: 'Duplicate subscriptions',
    advice:
      'These accounts have one plan more than once. Cancel a subscription at Paddle, or make the plan stackable in the catalog.',
    remedy: 'paddle',
  },
  unpaid: {
    title: 'Unpaid subscriptions',
    advice: 'These keep their access until you cancel or pause them at Paddle.',
    remedy: 'paddle',
  },
  overdue: {
    title: 'Overdue subscriptions',
    advice: 'Paddle should have said something by now. Ask it how they stand.',
    remedy: 'reconcile',
  },
  unlisted: {
    title: 'Not listed at Paddle',
    advice: 'These have access here. Check that the API key is of the account that sold them.',
    remedy: 'reconcile',
  },
  unlinked: {
    title: 'Unlinked subscriptions and purchases',
    advice: 'Your site cannot tell whose these are.',
    remedy: 'link',
  },
};

const returned = ({
  type,
  action,
  transaction_id,
}: AttentionCodes['refund']): ComponentChildren => (
  <WithLinks>{`${words([type, action].join(' ').trim())} of ${transaction_id ?? 'a payment'}.`}</WithLinks>
);

/** What each item says of itself, under its kind's title and advice. */
export const ITEM_WORDS: Wording<AttentionCodes, ComponentChildren> = {
  unmapped_price: ({ waiting, held_plans, transaction_id }) =>
    `${count(waiting, transaction_id ? 'purchase' : 'subscription')}${held_plans[0] ? `, with ${held_plans.join(', ')} held,` : ''} waiting`,
  failed_event: ({ problem }) => <WithLinks>{problem}</WithLinks>,
  link_conflict: ({ event_id }) => (
    <WithLinks>{`Event ${event_id} carries another checkout token.`}</WithLinks>
  ),
  invalid_token: ({ event_id }) => (
    <WithLinks>{`Event ${event_id} carries a checkout token that was never issued.`}</WithLinks>
  ),
  chargeback: returned,
  refund: returned,
  duplicate_subscription: ({ plan, count: times, subscription_ids: ids }) => (
    <>
      {count(times, 'subscription')} have the plan {plan}: <WithLinks>{ids.join(', ')}</WithLinks>
      {times > ids.length && ' and others'}.
    </>
  ),
  unpaid: ({ is_invoiced }) =>
    is_invoiced
      ? 'Its invoice is past due, which Paddle never ends by itself.'
      : 'It has been past due for over 45 days.',
  overdue: ({ cause, transaction_id }) =>
    ({
      period: 'Its period or scheduled change ended over a day ago, with no word since.',
      resume: 'It was to resume over a day ago, and is still paused here.',
      payment: (
        <WithLinks>{`${transaction_id} paid for it over an hour ago, and no event has described it. It gives no access.`}</WithLinks>
      ),
    })[cause],
  unlisted: () => 'The last comparison did not find it at Paddle.',
  unlinked: ({ status }) => `It is ${status.replace('_', ' ')}, and belongs to no account.`,
};
