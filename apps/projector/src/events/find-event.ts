import type { Source } from '#domain/envelope';
import type { Instant } from '#domain/instant';
import type { EventState } from '#domain/outcome';
import type { Sql } from '#infra/database/connection';
import { NotFound } from '#infra/errors';

export interface EventSummary {
  event_id: string;
  event_type: string;
  occurred_at: Instant;
  received_at: Instant;
  source: Source;
  subscription_id: string | null;
  state: EventState;
  reason: string | null;
}

export interface EventDetail extends EventSummary {
  /** As it came. */
  body: string;
}

export const EVENT_COLUMNS =
  'event_id, event_type, occurred_at, received_at, source, subscription_id, state, reason';

export async function findEvent(sql: Sql, eventId: string): Promise<EventDetail> {
  const [event] = await sql.query<EventSummary & { body: Buffer }>(
    `SELECT ${EVENT_COLUMNS}, body
     FROM paddle.events JOIN paddle.event_states USING (event_id) WHERE event_id = $1`,
    [eventId],
  );
  if (!event) throw new NotFound(`The log has no event ${eventId}.`);
  return { ...event, body: event.body.toString() };
}
