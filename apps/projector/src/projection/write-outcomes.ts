import { customerIdOf, subscriptionIdOf } from '#domain/event';
import type { Outcome } from '#domain/outcome';
import type { Sql } from '#infra/database/connection';
import { recordset } from '#infra/database/recordset';
import type { LoggedEvent } from './read-histories.js';

const COLUMNS = {
  event_id: 'text',
  event_type: 'text',
  occurred_at: 'timestamptz',
  subscription_id: 'text',
  customer_id: 'text',
  state: 'text',
  reason: 'text',
  facts: 'text',
};

export function isUnwritten({ event, state, reason }: Outcome): boolean {
  const { stored } = event as LoggedEvent;
  return stored?.state !== state || stored.reason !== reason;
}

export async function writeOutcomes(sql: Sql, outcomes: readonly Outcome[]): Promise<void> {
  if (outcomes.length === 0) return;
  const rows = outcomes.map(({ event, state, reason }) => ({
    event_id: event.event_id,
    event_type: event.event_type,
    occurred_at: event.occurred_at,
    subscription_id: subscriptionIdOf(event),
    customer_id: customerIdOf(event),
    state,
    reason,
    facts: JSON.stringify(event.facts),
  }));
  const { select, values } = recordset(COLUMNS, rows);
  await sql.query(
    `INSERT INTO paddle.outcomes (${Object.keys(COLUMNS).join()}) ${select}
     ON CONFLICT (event_id) DO UPDATE
     SET event_type = excluded.event_type, occurred_at = excluded.occurred_at,
         subscription_id = excluded.subscription_id, customer_id = excluded.customer_id,
         state = excluded.state, reason = excluded.reason, facts = excluded.facts`,
    values,
  );
}
