import type { Wording } from '#domain/finding';
import { count } from '#infra/numbers';
import type { AttentionCodes, AttentionKind } from '../features/attention/attention-item.js';

interface Cause {
  title: string;
  advice: string;
  /** Beside dismissing, which suits every kind. */
  remedy?: 'map' | 'replay' | 'link' | 'reconcile';
}

export const CAUSES: Record<AttentionKind, Cause> = {
  unmapped_price: {
    title: 'Unmapped prices',
    advice: 'People pay for these, and the catalog gives them no plan.',
    remedy: 'map',
  },
  failed_event: {
    title: 'Failed events',
    advice: 'These could not be read or stored. Each subscription keeps its last good state.',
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
    advice: 'A purchase ends by itself. A subscription stays until it is canceled at Paddle.',
  },
  refund: {
    title: 'Refunds',
    advice:
      'The buyer still has access: a subscription until it is canceled at Paddle, and a purchase until all of it has gone back.',
  },
  duplicate_subscription: {
    title: 'Duplicate subscriptions',
    advice:
      'These pay twice for one plan. Cancel one at Paddle, or make the plan stackable in the catalog.',
  },
  unpaid: {
    title: 'Unpaid subscriptions',
    advice: 'These keep their access until you cancel or pause them at Paddle.',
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

const returned = ({ type, action, transaction_id }: AttentionCodes['refund']): string =>
  `A ${[type, action].join(' ').trim().replaceAll('_', ' ')} of ${transaction_id ?? 'a payment'} was approved.`;

/** What each item says of itself, under its kind's title and advice. */
export const ITEM_WORDS: Wording<AttentionCodes> = {
  unmapped_price: ({ waiting, held_plans, transaction_id }) =>
    `${count(waiting, transaction_id ? 'purchase' : 'subscription')}${held_plans[0] ? `, with ${held_plans.join(', ')} held,` : ''} waiting`,
  failed_event: ({ problem }) => problem,
  link_conflict: ({ event_id }) => `Event ${event_id} carries another checkout token.`,
  invalid_token: ({ event_id }) =>
    `Event ${event_id} carries a checkout token that was never issued.`,
  chargeback: returned,
  refund: returned,
  duplicate_subscription: ({ account_id, resource, plan, count: times, subscription_ids }) =>
    `Account ${account_id}${resource ? ` (${resource})` : ''} pays for ${plan} ${times} times: ${subscription_ids.join(', ')}.`,
  unpaid: ({ is_invoiced }) =>
    is_invoiced
      ? 'Its invoice is past due, which Paddle never ends by itself.'
      : 'It has been past due for over 45 days.',
  overdue: ({ cause, transaction_id }) =>
    ({
      period: 'Its period or scheduled change ended over a day ago, with no word since.',
      resume: 'It was to resume over a day ago, and is still paused here.',
      payment: `${transaction_id} paid for it over an hour ago, and no event has described it.`,
    })[cause],
  unlisted: () => 'The last comparison did not find it at Paddle.',
  unlinked: ({ status, customer_id }) =>
    `It is ${status.replace('_', ' ')}, and its customer is ${customer_id}.`,
};
