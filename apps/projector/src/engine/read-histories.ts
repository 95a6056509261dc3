import type { Instant } from '#domain/instant';
import type { Envelope, Source } from '#domain/log/envelope';
import type { Facts } from '#domain/log/event';
import type { Connection } from '#infra/database/connection';
import type { History, Kinds, LoggedEvent, StoredOutcome } from './projection.js';

type Row = Envelope &
  (StoredOutcome | { state: null }) & {
    source: Source;
    bytes: number;
    body: string | null;
    cached_facts: string | null;
  };

/** Facts that another version cached count as none. `$2` has each type's version. */
const HISTORIES = `
  SELECT e.event_id, e.event_type, e.entity_id, e.occurred_at, e.source, octet_length(e.body) AS bytes,
         o.state, o.reason, o.subscription_id, o.customer_id, o.cached_facts,
         CASE WHEN $3 OR o.cached_facts IS NULL THEN paddle.text_of(e.body) END AS body
  FROM paddle.events e
  LEFT JOIN LATERAL (
    SELECT state, reason, subscription_id, customer_id,
           CASE WHEN version = coalesce(($2::jsonb -> e.event_type)::integer, 0) THEN cached_facts END
             AS cached_facts
    FROM paddle.outcomes o
    WHERE o.event_id = e.event_id AND o.event_type = e.event_type AND o.occurred_at = e.occurred_at
    LIMIT 1
  ) o ON true
  WHERE e.entity_id = ANY ($1)`;

/**
 * A body is read once, and its facts are cached for the next refold.
 * `fromLog` trusts nothing but the log, and reads every body again.
 */
export async function readHistories(
  engine: Kinds,
  tx: Connection,
  entityIds: readonly string[],
  fromLog = false,
): Promise<History[]> {
  if (entityIds.length === 0) return [];
  const histories = new Map(
    entityIds.map((entity_id): [string, History] => [
      entity_id,
      { entity_id, events: [], bytes: 0 },
    ]),
  );
  await tx.each<Row>(HISTORIES, [entityIds, engine.versions, fromLog], (row) => {
    const history = histories.get(row.entity_id)!;
    history.events.push(eventOf(engine, row));
    history.bytes += row.bytes;
  });

  for (const history of histories.values()) history.projection = engine.kindOf(history.events);
  return [...histories.values()];
}

/** The part of a history that had occurred by then. */
export function historyUntil(history: History, until?: Instant | null): History {
  return until
    ? { ...history, events: history.events.filter((event) => event.occurred_at <= until) }
    : history;
}

function eventOf(engine: Kinds, row: Row): LoggedEvent {
  const { event_id, event_type, entity_id, occurred_at, source, body, cached_facts } = row;
  const facts =
    body === null
      ? (JSON.parse(cached_facts!) as Facts)
      : engine.readFacts(event_type, decoded(body));
  const isWrong = body !== null && cached_facts !== null && JSON.stringify(facts) !== cached_facts;
  const cache = cached_facts === null ? 'outdated' : isWrong ? 'wrong' : 'current';
  const stored = row.state && {
    state: row.state,
    reason: row.reason,
    subscription_id: row.subscription_id,
    customer_id: row.customer_id,
  };
  return { event_id, event_type, entity_id, occurred_at, source, facts, stored, cache };
}

/** Undoes what `paddle.text_of` does to a body that is not valid UTF-8. */
function decoded(body: string): string {
  return body.startsWith('hex:') ? Buffer.from(body.slice(4), 'hex').toString() : body;
}

/** Hands over these events' bodies one at a time. */
export async function readBodies(
  tx: Connection,
  eventIds: readonly string[],
  take: (eventId: string, body: string) => void,
): Promise<void> {
  if (eventIds.length === 0) return;
  await tx.each<{ event_id: string; body: string }>(
    'SELECT event_id, paddle.text_of(body) AS body FROM paddle.events WHERE event_id = ANY ($1)',
    [eventIds],
    ({ event_id, body }) => take(event_id, decoded(body)),
  );
}
