import { asId } from '#domain/json';
import { dataOf } from '#domain/log/event';
import { appendEvents, type NewEvent } from '#infra/database/append-events';
import { awaitRefolds } from '../../engine/await-refolds.js';
import { claimEntities } from '../../engine/queue.js';
import { refoldBatch } from '../../engine/refold-batch.js';
import type { RunReport } from './reports.js';
import type { Run } from './run.js';

interface TakenIn {
  /** How many were new to the log. */
  appended: number;
  /** The ids of the events that the site sees nothing of: unreadable, or not stored. */
  unapplied: Set<string>;
}

/** Their own, and the transactions that they name: a refund changes what its transaction grants. */
export function entitiesAffectedBy(events: readonly NewEvent[]): string[] {
  return events.flatMap(({ envelope, body }) => {
    const named = asId(dataOf(body.toString()).transaction_id);
    return named ? [envelope.entity_id, named] : [envelope.entity_id];
  });
}

/**
 * Appends one page to the log and refolds it, with or without a projector.
 * What could not be applied goes into the report.
 */
export async function takeIn(
  { database, engine, environment }: Run,
  report: RunReport,
  source: 'api' | 'snapshot',
  events: readonly NewEvent[],
): Promise<TakenIn> {
  if (events.length === 0) return { appended: 0, unapplied: new Set() };
  const appended = await appendEvents(database, events, { environment, source });
  const envelopes = events.map(({ envelope }) => envelope);
  const entityIds = entitiesAffectedBy(events);

  const { setAside, touched } = await refoldBatch(engine, (tx) => claimEntities(tx, entityIds));
  const left = setAside.length + touched.length > 0 ? await awaitRefolds(engine, setAside) : [];
  const failed = await database.query<{ event_id: string }>(
    "SELECT event_id FROM paddle.outcomes WHERE event_id = ANY ($1) AND state = 'failed'",
    [envelopes.map(({ event_id }) => event_id)],
  );
  if (left.length > 0) report.set_aside = [...new Set([...report.set_aside, ...left])];
  report.events_failed += failed.length;

  const unstored = envelopes.filter(({ entity_id }) => left.includes(entity_id));
  return {
    appended: appended.size,
    unapplied: new Set([...failed, ...unstored].map(({ event_id }) => event_id)),
  };
}
