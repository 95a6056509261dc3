import { STATUSES } from '#domain/subscription';
import type { Schema } from '../api/routes.js';

const TEXT: Schema = { type: 'string' };
const FLAG: Schema = { type: 'boolean' };
const WHOLE: Schema = { type: 'integer', format: 'int64' };
const TIME: Schema = { type: 'string', format: 'date-time' };

const orNull = (schema: Schema): Schema => ({ ...schema, nullable: true });
const listOf = (items: Schema): Schema => ({ type: 'array', items });
const objectOf = (properties: Record<string, Schema>): Schema => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
});

export const CUSTOMER_ACCESS = objectOf({
  customer_id: TEXT,
  is_entitled: FLAG,
  plans: listOf(TEXT),
});

export const ENTITLEMENTS = objectOf({
  account_id: TEXT,
  is_entitled: FLAG,
  entitlements: listOf(objectOf({ resource: orNull(TEXT), plan: TEXT, quantity: WHOLE })),
});

export const CHECKOUT_TOKEN = objectOf({ token: TEXT });

const CHANGE = objectOf({
  position: WHOLE,
  changed_at: TIME,
  subscription_id: orNull(TEXT),
  grant_id: orNull(TEXT),
  customer_id: orNull(TEXT),
  account_id: orNull(TEXT),
  resource: orNull(TEXT),
  status: orNull({ type: 'string', enum: [...STATUSES, null] }),
  is_entitled: FLAG,
  plans: listOf(TEXT),
  quantities: { type: 'object', additionalProperties: WHOLE },
  current_period_end: orNull(TIME),
  previous: orNull({ type: 'object', description: 'The same fields before the change.' }),
});

export const CHANGES = objectOf({
  data: listOf(CHANGE),
  next: { ...WHOLE, description: 'The `after` of the next request.' },
});
