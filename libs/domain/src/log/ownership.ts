import { asId, parseJson } from '../json.js';
import { dataOf, type LedgerEvent } from './event.js';
import type { Outcome } from './outcome.js';
import { redact } from './redact.js';

/** What an erasure goes by: the customer, or the entity where an event names none, as a draft does. */
export function ownerOf(event: LedgerEvent): string {
  return event.facts.customer_id ?? event.entity_id;
}

/**
 * An entity's row names its last customer alone. Where it has had others, every outcome that has no
 * reason gets one, and by that an erasure finds their events.
 */
export function noteSeveralCustomers(outcomes: readonly Outcome[]): void {
  const named = outcomes.filter(
    ({ event, state }) => state !== 'ignored' && event.facts.customer_id,
  );
  if (named.every(({ event }) => ownerOf(event) === ownerOf(named[0]!.event))) return;
  for (const outcome of named)
    outcome.reason ??= 'The events of this timeline name more than one customer.';
}

/** The entities that an event shows to be its customer's. */
export function entitiesNamedIn(body: string): string[] {
  const { id, subscription_id, transaction_id } = dataOf(body);
  return [id, subscription_id, transaction_id].flatMap((value) => asId(value) ?? []);
}

/** The texts that a redaction takes out of this body. */
export function erasedValuesOf(body: string): string[] {
  const kept = new Set(textsIn(redact(body)));
  return textsIn(body).filter((text) => !kept.has(text));
}

/** With no recursion, since a buyer chooses the depth. */
function textsIn(json: string): string[] {
  const texts: string[] = [];
  for (const stack = [parseJson(json)]; stack.length > 0;) {
    const value = stack.pop();
    if (typeof value === 'string') texts.push(value);
    else if (typeof value === 'object' && value)
      for (const child of Object.values(value)) stack.push(child);
  }
  return texts;
}
