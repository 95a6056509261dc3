import { type Instant, parseInstant } from '../instant.js';
import { asId, asObject, type JsonObject, quote } from '../json.js';
import type { LedgerEvent } from '../log/event.js';
import type { EntityFacts } from '../log/replay-order.js';
import { storableCustomData } from './custom-data.js';
import { type Details, isStatus, type Item, type Status } from './subscription.js';

/** What one event says of a subscription. A field that could not be read is null or absent. */
export interface SubscriptionFacts extends EntityFacts {
  status: Status | null;
  items: Item[] | null;
  details: Details;
}

export type SubscriptionEvent = LedgerEvent<SubscriptionFacts>;

const MAX_QUANTITY = 2 ** 31 - 1;

export function readSubscription(data: JsonObject, body: string): SubscriptionFacts {
  const problems: string[] = [];
  const unreadable: Unreadable = (field, value) => {
    problems.push(`${field} is ${quote(value)}`);
    return null;
  };

  const id = asId(data.id) ?? unreadable('id', data.id);
  const status = isStatus(data.status) ? data.status : unreadable('status', data.status);
  const customer_id = asId(data.customer_id) ?? unreadable('customer_id', data.customer_id);
  const items = readItems(data.items, unreadable);
  const details = readDetails(data, body, unreadable);
  return {
    subscription_id: id,
    problem: problems[0] && `The subscription cannot be read: its ${problems[0]}.`,
    // Even a cancellation cannot apply if it does not say of what.
    status: id ? status : null,
    customer_id,
    updated_at: parseInstant(data.updated_at),
    token: readToken(asObject(data.custom_data).ledger_token),
    items,
    details,
  };
}

/** Notes a field that cannot be read, and stands in for its value. */
type Unreadable = (field: string, value: unknown) => null;

function readItems(list: unknown, unreadable: Unreadable): Item[] | null {
  if (!Array.isArray(list) || list.length === 0) return unreadable('list of items', null);

  const byPrice = new Map<string, Item>();
  for (const entry of list) {
    const { price, product, quantity, recurring } = asObject(entry);
    const { id, product_id = asObject(product).id } = asObject(price);
    const price_id = asId(id);
    if (!price_id) return unreadable('items[].price.id', id);
    if (!isQuantity(quantity)) return unreadable('items[].quantity', quantity);
    const total = Math.min(quantity + (byPrice.get(price_id)?.quantity ?? 0), MAX_QUANTITY);
    const item: Item = { price_id, product_id: asId(product_id), quantity: total };
    if (recurring === false) item.is_one_time = true;
    byPrice.set(price_id, item);
  }
  return [...byPrice.values()];
}

function isQuantity(value: unknown): value is number {
  return typeof value === 'number' && Number.isInteger(value) && value >= 0;
}

function readDetails(data: JsonObject, body: string, unreadable: Unreadable): Details {
  const time = (field: string, value: unknown): Instant | undefined =>
    value == null ? undefined : (parseInstant(value) ?? unreadable(field, value) ?? undefined);
  const period = asObject(data.current_billing_period);
  const change = asObject(data.scheduled_change);
  return {
    current_period_start: time('current_billing_period.starts_at', period.starts_at),
    current_period_end: time('current_billing_period.ends_at', period.ends_at),
    scheduled_change_action: asId(change.action) ?? undefined,
    scheduled_change_at: time('scheduled_change.effective_at', change.effective_at),
    next_billed_at: time('next_billed_at', data.next_billed_at),
    paused_at: time('paused_at', data.paused_at),
    canceled_at: time('canceled_at', data.canceled_at),
    collection_mode: asId(data.collection_mode) ?? undefined,
    custom_data: storableCustomData(data.custom_data, body),
  };
}

/** Something that is not even shaped like a token is kept as one that nobody was given. */
function readToken(value: unknown): string | undefined {
  if (value == null || value === '') return undefined;
  return (typeof value === 'string' && asId(value)) || '(not a token)';
}
