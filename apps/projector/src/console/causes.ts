import type { AttentionKind } from '../attention/list-attention.query.js';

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
    advice: 'These could not be read. Each subscription keeps its last good state.',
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
    advice: 'Access stays until the subscription is canceled at Paddle.',
  },
  refund: {
    title: 'Refunds',
    advice: 'Access stays until the subscription is canceled at Paddle.',
  },
  overdue: {
    title: 'Overdue subscriptions',
    advice: 'Paddle should have said something by now. Ask it how they stand.',
    remedy: 'reconcile',
  },
  unlinked: {
    title: 'Unlinked subscriptions',
    advice: 'Your site cannot tell whose these are.',
    remedy: 'link',
  },
};
