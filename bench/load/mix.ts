import {
  adjustment,
  customer,
  type Entity,
  type Envelope,
  envelope,
  type ItemOptions,
  subscription,
  transaction,
} from '#simulator/payloads';
import { PRICES } from '#simulator/prices';
import { paddleId } from './stream.js';

/** One subscriber in a mix of every kind of event, with some of each kind of trouble. */
interface Subscriber {
  /** As Paddle holds it now. */
  subscription: Entity;
  events: Envelope[];
}

const HUNDRED_ITEMS: ItemOptions[] = Array.from({ length: 100 }, (_, index) => ({
  priceId: `pri_seat${index}`,
  productId: 'pro_seats',
}));

const START = Date.UTC(2024, 0, 1);
const PAYMENTS = 3;

/**
 * By its number, one subscriber in ten has 100 items, and one in twenty each has an unmapped price,
 * an unreadable event, a refund or a cancellation. Three events in four are about transactions.
 */
export function subscriberAt(number: number, customData: object | null = null): Subscriber {
  const id = paddleId('sub', number);
  const customerId = paddleId('ctm', number);
  const trouble = number % 20;
  const items = number % 10 === 0 ? HUNDRED_ITEMS : [trouble === 1 ? PRICES.new : PRICES.premium];

  const events: Envelope[] = [];
  const now = (): string => new Date(START + number * 1000 + events.length).toISOString();
  const add = (eventType: string, data: Entity): Entity => {
    // Each subscriber's ids sort below those of any stream.
    const eventId = paddleId('evt', number * 100 + events.length).replace('_01', '_00');
    events.push(envelope({ eventId, eventType, occurredAt: now(), data }));
    return data;
  };
  const change = (eventType: string, status: string): Entity =>
    add(eventType, subscription({ id, customerId, status, items, customData, updatedAt: now() }));

  add('customer.created', customer({ id: customerId }));
  change('subscription.created', 'trialing');
  const owner = { customerId, subscriptionId: id };
  for (let payment = 0; payment < PAYMENTS; payment++) {
    const paid = { id: paddleId('txn', number * PAYMENTS + payment), ...owner };
    for (const status of ['billed', 'paid', 'completed'] as const) {
      add(`transaction.${status}`, transaction({ ...paid, status, items: items.slice(0, 2) }));
    }
  }
  let latest = change('subscription.activated', 'active');
  if (trouble === 2) change('subscription.updated', 'no_such_status');
  if (trouble === 3)
    add('adjustment.created', adjustment({ id: paddleId('adj', number), ...owner }));
  if (trouble === 4) latest = change('subscription.canceled', 'canceled');
  return { subscription: latest, events };
}
