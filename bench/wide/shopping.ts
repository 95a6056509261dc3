import { address, type Entity, type Envelope, envelope, transaction } from '#simulator/payloads';
import { PRICES } from '#simulator/prices';
import { paddleId } from '../load/stream.js';

/** Above the ids that `subscriberAt` gives its payments. */
const FIRST_ID = 100_000_000;
const OCCURRED_AT = '2024-02-01T00:00:00Z';

export function purchaseIdAt(number: number): string {
  return paddleId('txn', FIRST_ID + number);
}

/** Of five subscribers, one also buys the lifetime deal, and one gives up at its checkout. */
export function shoppingOf(number: number, customData: object): Envelope[] {
  if (number % 5 > 1) return [];
  const customerId = paddleId('ctm', number);
  const status = number % 5 === 0 ? 'completed' : 'ready';
  const event = (eventType: string, data: Entity): Envelope =>
    envelope({ eventId: `evt_00_${String(data.id)}`, eventType, occurredAt: OCCURRED_AT, data });
  const order = { id: purchaseIdAt(number), customerId, customData, items: [PRICES.lifetime] };
  return [
    event('address.created', address({ id: paddleId('add', number), customerId })),
    event(`transaction.${status}`, transaction({ ...order, subscriptionId: null, status })),
  ];
}
