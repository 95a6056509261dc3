import type { Envelope, Source } from '#domain/envelope';
import {
  customerIdOf,
  type Facts,
  type LedgerEvent,
  readFacts,
  subscriptionIdOf,
} from '#domain/event';
import type { Connection } from '#infra/database/connection';

/** A logged event, and what `paddle.outcomes` says of it. */
export interface LoggedEvent extends LedgerEvent {
  /** Null if the event has no outcome yet, or if that does not match its body. */
  stored: { state: string; reason: string | null } | null;
}

interface Row extends Envelope {
  source: Source;
  state: string | null;
  reason: string | null;
  facts: string | null;
  body: string | null;
  /** These two are read only when nothing but the log is trusted. */
  subscription_id?: string | null;
  customer_id?: string | null;
}

const historiesWith = (columns: string): string => `
  SELECT e.event_id, e.event_type, e.entity_id, e.occurred_at, e.source, o.state, o.reason, o.facts,
         ${columns}
  FROM paddle.events e
  LEFT JOIN LATERAL (
    SELECT * FROM paddle.outcomes o
    WHERE o.event_id = e.event_id AND o.event_type = e.event_type AND o.occurred_at = e.occurred_at
    LIMIT 1
  ) o ON true
  WHERE e.entity_id = ANY (ARRAY(SELECT unnest($1::text[])))`;
const FROM_FACTS = historiesWith(
  'CASE WHEN o.facts IS NULL THEN paddle.text_of(e.body) END AS body',
);
const FROM_BODIES = historiesWith(
  'paddle.text_of(e.body) AS body, o.subscription_id, o.customer_id',
);

/**
 * Every logged event of these entities. A body is read once, and its facts are kept for the next
 * refold. `fromBodies` trusts nothing but the log, and reads every body again.
 */
export async function readHistories(
  tx: Connection,
  entityIds: readonly string[],
  fromBodies: boolean,
): Promise<Map<string, LoggedEvent[]>> {
  const histories = new Map(entityIds.map((id): [string, LoggedEvent[]] => [id, []]));
  await tx.each<Row>(fromBodies ? FROM_BODIES : FROM_FACTS, [entityIds], (row) => {
    const event = eventOf(row);
    if (fromBodies && isMisfiled(event, row)) event.stored = null;
    histories.get(row.entity_id)?.push(event);
  });
  return histories;
}

function eventOf(row: Row): LoggedEvent {
  const { event_id, event_type, entity_id, occurred_at, source, state, reason, body } = row;
  const facts = body
    ? readFacts(event_type, source, decoded(body))
    : (JSON.parse(row.facts ?? '') as Facts);
  const isCurrent = state !== null && (!body || JSON.stringify(facts) === row.facts);
  const stored = isCurrent ? { state, reason } : null;
  return { event_id, event_type, entity_id, occurred_at, source, facts, stored };
}

function isMisfiled(event: LedgerEvent, { subscription_id, customer_id }: Row): boolean {
  return subscription_id !== subscriptionIdOf(event) || customer_id !== customerIdOf(event);
}

function decoded(body: string): string {
  return body.startsWith('hex:') ? Buffer.from(body.slice(4), 'hex').toString() : body;
}
