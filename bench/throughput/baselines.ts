import { Paddle, type SubscriptionNotification } from '@paddle/paddle-node-sdk';
import type { Pool } from 'pg';
import { signatureFault } from '#domain/log/signature';
import { SECRET } from '../lab/processes.js';

/** Handles one delivery. It throws if the signature is wrong. */
type Handler = (pool: Pool, body: Buffer, signature: string) => unknown;

interface PaddleEvent {
  event_id: string;
  event_type: string;
  occurred_at: string;
  data: {
    id: string;
    customer_id: string;
    status: string;
    items: { price: { id: string } }[];
    current_billing_period: { ends_at: string } | null;
    scheduled_change: { effective_at: string } | null;
    subscription_id?: string | null;
    details?: { totals: { total: string } };
    email?: string;
    name?: string | null;
  };
}

/** The log is compressed as the product's is, so that only the designs differ. */
export const BASELINE_SCHEMA = `
  CREATE TABLE events (
    event_id text PRIMARY KEY, event_type text NOT NULL, occurred_at timestamptz NOT NULL,
    body bytea COMPRESSION lz4 NOT NULL);
  CREATE TABLE subscriptions (
    subscription_id text PRIMARY KEY, customer_id text NOT NULL, status text NOT NULL,
    price_ids text[] NOT NULL, period_end timestamptz, scheduled_change_at timestamptz,
    last_event_id text NOT NULL, occurred_at timestamptz NOT NULL);
  CREATE INDEX ON subscriptions (customer_id);
  CREATE TABLE transactions (
    transaction_id text PRIMARY KEY, customer_id text, subscription_id text, status text NOT NULL,
    total bigint, occurred_at timestamptz NOT NULL);
  CREATE INDEX ON transactions (customer_id);
  CREATE TABLE customers (customer_id text PRIMARY KEY, email text, name text, occurred_at timestamptz NOT NULL)`;

const LOG = 'INSERT INTO events VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING';
const UPSERT = `
  INSERT INTO subscriptions AS s VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
  ON CONFLICT (subscription_id) DO UPDATE SET
    customer_id = $2, status = $3, price_ids = $4, period_end = $5, scheduled_change_at = $6,
    last_event_id = $7, occurred_at = $8`;

const UPSERT_TRANSACTION = `
  INSERT INTO transactions AS t VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (transaction_id) DO UPDATE
  SET customer_id = $2, subscription_id = $3, status = $4, total = $5, occurred_at = $6 WHERE t.occurred_at <= $6`;
const UPSERT_CUSTOMER = `
  INSERT INTO customers AS c VALUES ($1, $2, $3, $4) ON CONFLICT (customer_id) DO UPDATE
  SET email = $2, name = $3, occurred_at = $4 WHERE c.occurred_at <= $4`;

/** Verifying calls no API, so the key is never used. */
const paddle = new Paddle('unused');

async function upsertOnly(pool: Pool, body: Buffer, signature: string): Promise<void> {
  const event = await paddle.webhooks.unmarshal(body.toString(), SECRET, signature);
  const data = event.data as SubscriptionNotification;
  await pool.query(UPSERT, [
    data.id,
    data.customerId,
    data.status,
    data.items.map((item) => item.price?.id),
    data.currentBillingPeriod?.endsAt,
    data.scheduledChange?.effectiveAt,
    event.eventId,
    event.occurredAt,
  ]);
}

async function inline(pool: Pool, body: Buffer, signature: string): Promise<void> {
  const { event_id, event_type, occurred_at, data } = verifyAndParse(body, signature);
  const client = await pool.connect();
  try {
    await client.query('BEGIN');
    const { rowCount } = await client.query(LOG, [event_id, event_type, occurred_at, body]);
    const kind = rowCount ? event_type.split('.')[0] : 'duplicate';
    if (kind === 'transaction') {
      const { id, customer_id, subscription_id, status, details } = data;
      await client.query(UPSERT_TRANSACTION, [
        id,
        customer_id,
        subscription_id,
        status,
        details?.totals.total,
        occurred_at,
      ]);
    } else if (kind === 'customer') {
      await client.query(UPSERT_CUSTOMER, [data.id, data.email, data.name, occurred_at]);
    } else if (kind === 'subscription') {
      await client.query(`${UPSERT} WHERE s.occurred_at <= $8`, [
        data.id,
        data.customer_id,
        data.status,
        data.items.map((item) => item.price.id),
        data.current_billing_period?.ends_at,
        data.scheduled_change?.effective_at,
        event_id,
        occurred_at,
      ]);
    }
    await client.query('COMMIT');
  } catch (error) {
    await client.query('ROLLBACK');
    throw error;
  } finally {
    client.release();
  }
}

function verifyAndParse(body: Buffer, signature: string): PaddleEvent {
  const policy = { secrets: [SECRET], toleranceSeconds: 300 };
  const fault = signatureFault(signature, body, policy, Date.now() / 1000);
  if (fault) throw new Error(fault);
  return JSON.parse(body.toString()) as PaddleEvent;
}

/** What a team would write for itself, in place of this product. */
export const BASELINES = {
  'upsert-only': upsertOnly,
  inline,
  'no-database': (_, body, signature) => verifyAndParse(body, signature),
} satisfies Record<string, Handler>;

export type BaselineName = keyof typeof BASELINES;
