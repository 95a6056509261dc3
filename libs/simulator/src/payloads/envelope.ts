/** A Paddle entity, as JSON. */
export interface Entity {
  id: string;
  [field: string]: unknown;
}

export interface Envelope<Data = Entity> {
  event_id: string;
  event_type: string;
  occurred_at: string;
  notification_id: string;
  data: Data;
}

interface EnvelopeOptions<Data> {
  eventId: string;
  eventType: string;
  occurredAt: string;
  data: Data;
}

export function envelope<Data>(options: EnvelopeOptions<Data>): Envelope<Data> {
  return {
    event_id: options.eventId,
    event_type: options.eventType,
    occurred_at: options.occurredAt,
    notification_id: relatedId('ntf', options.eventId),
    data: options.data,
  };
}

/** The id of another kind of entity that goes with this one: `sub_17` has the customer `ctm_17`. */
export function relatedId(prefix: string, id: string): string {
  return `${prefix}_${id.slice(id.indexOf('_') + 1)}`;
}
