import { customerIdOf, subscriptionIdOf } from '#domain/event';
import type { Outcome } from '#domain/outcome';
import type { Sql } from '#infra/database/connection';
import type { LoggedEvent } from './read-histories.js';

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
  await sql.query(
    `INSERT INTO paddle.outcomes
     SELECT * FROM json_populate_recordset(NULL::paddle.outcomes, $1)
     ON CONFLICT (event_id) DO UPDATE
     SET event_type = excluded.event_type, occurred_at = excluded.occurred_at,
         subscription_id = excluded.subscription_id, customer_id = excluded.customer_id,
         state = excluded.state, reason = excluded.reason, facts = excluded.facts`,
    [JSON.stringify(rows)],
  );
}
