import { parseInstant } from '../instant.js';
import { asId, asObject, isObject, parseJson } from '../json.js';
import { dataOf, type LedgerEvent } from './event.js';

/** Gives what is kept of a value that is not null. */
type Rule = (value: unknown) => unknown;

/** Stand-ins keep a readable field readable and an unreadable one not, so no event changes state. */
const READABLE = 'erased';
const UNREADABLE = '(erased value)';

const id: Rule = (value) => asId(value) ?? UNREADABLE;
const time: Rule = (value) => (parseInstant(value) ? value : UNREADABLE);
const quantity: Rule = (value) => (Number.isInteger(value) ? value : UNREADABLE);
const flag: Rule = (value) => (typeof value === 'boolean' ? value : UNREADABLE);
const word = matching(/^[a-z_]+$/);
const amount = matching(/^-?\d+$/);
const currency = matching(/^[A-Z]{3}$/);
const token = matching(/^plt_[0-9a-f]{32}$/);

const period = fields({ starts_at: time, ends_at: time });
const totals = fields({
  subtotal: amount,
  discount: amount,
  tax: amount,
  total: amount,
  credit: amount,
  grand_total: amount,
  fee: amount,
  earnings: amount,
  currency_code: currency,
});

/** The browser can put anything in `custom_data`, even where the token belongs. */
const customData: Rule = (value) => {
  const { ledger_token } = asObject(value);
  return ledger_token == null || ledger_token === '' ? null : { ledger_token: token(ledger_token) };
};

/** One list for every type of event. A field that Paddle adds tomorrow is not on it. */
const ALLOW_LIST = fields({
  event_id: id,
  event_type: id,
  occurred_at: time,
  notification_id: id,
  data: fields({
    id,
    customer_id: id,
    subscription_id: id,
    transaction_id: id,
    address_id: id,
    business_id: id,
    status: word,
    action: word,
    type: word,
    origin: word,
    collection_mode: word,
    created_at: time,
    updated_at: time,
    started_at: time,
    billed_at: time,
    next_billed_at: time,
    paused_at: time,
    canceled_at: time,
    billing_period: period,
    current_billing_period: period,
    scheduled_change: fields({ action: word, effective_at: time, resume_at: time }),
    items: listOf(
      fields({
        quantity,
        recurring: flag,
        type: word,
        price: fields({ id, product_id: id }),
        product: fields({ id }),
      }),
    ),
    currency_code: currency,
    totals,
    details: fields({ totals }),
    custom_data: customData,
  }),
});

/** A body with nothing personal left. It folds to the same access, account and state. */
export function redact(body: string): string {
  return JSON.stringify(ALLOW_LIST(parseJson(body)));
}

/** What an erasure goes by: the customer, or the entity where an event names none, as a draft does. */
export function ownerOf(event: LedgerEvent): string {
  return event.facts.customer_id ?? event.entity_id;
}

/** The entities that an event shows to be its customer's. */
export function entitiesNamedIn(body: string): string[] {
  const { id, subscription_id, transaction_id } = dataOf(body);
  return [id, subscription_id, transaction_id].flatMap((value) => asId(value) ?? []);
}

function matching(pattern: RegExp): Rule {
  return (value) => {
    const text = asId(value);
    if (!text) return UNREADABLE;
    return pattern.test(text) ? text : READABLE;
  };
}

function fields(rules: Record<string, Rule>): Rule {
  return (value) => {
    if (!isObject(value)) return null;
    const kept = Object.entries(rules).map(([name, rule]) => {
      const field = value[name];
      return [name, field == null ? field : rule(field)] as const;
    });
    return Object.fromEntries(kept);
  };
}

function listOf(rule: Rule): Rule {
  return (value) => (Array.isArray(value) ? value.map(rule) : null);
}

/** The texts that a redaction takes out of this body. */
export function erasedValuesOf(body: string): string[] {
  const textsIn = (json: string): string[] => {
    const texts: string[] = [];
    for (const stack = [parseJson(json)]; stack.length > 0;) {
      const value = stack.pop();
      if (typeof value === 'string') texts.push(value);
      else if (typeof value === 'object' && value)
        for (const child of Object.values(value)) stack.push(child);
    }
    return texts;
  };
  const kept = new Set(textsIn(redact(body)));
  return textsIn(body).filter((text) => !kept.has(text));
}
