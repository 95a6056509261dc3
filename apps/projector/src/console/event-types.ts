/** What a destination at Paddle must subscribe to. Any other type is only logged. */
export const EVENT_TYPES = [
  'subscription.activated',
  'subscription.canceled',
  'subscription.created',
  'subscription.imported',
  'subscription.past_due',
  'subscription.paused',
  'subscription.resumed',
  'subscription.trialing',
  'subscription.updated',
  'adjustment.created',
  'adjustment.updated',
];
