import type { Envelope, Source } from './envelope.js';
import { asId, asObject, parseJson } from './json.js';
import { type AdjustmentFacts, readAdjustment } from './read-adjustment.js';
import { readSubscription, type SubscriptionFacts } from './read-subscription.js';

export const SUBSCRIPTION_EVENT_TYPES: readonly string[] = [
  'subscription.created',
  'subscription.updated',
  'subscription.activated',
  'subscription.trialing',
  'subscription.past_due',
  'subscription.paused',
  'subscription.resumed',
  'subscription.canceled',
  'subscription.imported',
];
export const ADJUSTMENT_EVENT_TYPES: readonly string[] = [
  'adjustment.created',
  'adjustment.updated',
];
/** Not one of Paddle's types: a subscription as its API showed it, filed under the fetch time. */
export const SNAPSHOT_EVENT_TYPE = 'subscription.snapshot';
/** How the id of an event from Paddle's simulator begins. */
export const SIMULATED_ID_PREFIX = 'ntfsimevt_';

/** An event that nothing is derived from. Its ids still tie it to a timeline. */
export interface OtherFacts {
  kind: 'other';
  subscription_id?: string;
  customer_id?: string;
}

export type Facts = SubscriptionFacts | AdjustmentFacts | OtherFacts;

/** A logged event, with its body boiled down to what the rules need. */
export interface LedgerEvent<F extends Facts = Facts> extends Envelope {
  source: Source;
  facts: F;
}

/** Never throws: what cannot be read becomes the `problem` of the facts. */
export function readFacts(eventType: string, source: Source, body: string): Facts {
  const data = asObject(asObject(parseJson(body)).data);
  if (source === 'snapshot' || SUBSCRIPTION_EVENT_TYPES.includes(eventType)) {
    return readSubscription(data, body);
  }
  if (ADJUSTMENT_EVENT_TYPES.includes(eventType)) return readAdjustment(data);
  const idOf = (entity: string): string | undefined =>
    asId(eventType.startsWith(`${entity}.`) ? data.id : data[`${entity}_id`]) ?? undefined;
  return { kind: 'other', subscription_id: idOf('subscription'), customer_id: idOf('customer') };
}

export function subscriptionIdOf({ entity_id, event_id, facts }: LedgerEvent): string | null {
  if (facts.kind === 'subscription') return entity_id === event_id ? null : entity_id;
  return (facts.kind === 'adjustment' ? facts.details : facts).subscription_id ?? null;
}

export function customerIdOf({ facts }: LedgerEvent): string | null {
  return (facts.kind === 'adjustment' ? facts.details : facts).customer_id ?? null;
}
