import type { AttentionKind } from '../features/attention/attention-item.js';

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
