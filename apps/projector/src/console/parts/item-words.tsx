import type { ComponentChildren } from 'preact';
import type { Wording } from '#domain/finding';
import { count } from '#infra/numbers';
import type { AttentionCodes } from '../../features/attention/attention-item.js';
import { words } from '../format.js';
import { WithLinks } from './id-links.js';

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
