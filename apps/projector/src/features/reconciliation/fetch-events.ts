import { type Envelope, readEnvelope } from '#domain/log/envelope';
import type { NewEvent } from '#infra/database/append-events';
import { PaddleApiError } from '#infra/paddle/api-error';
import { missedAmong, readCheckpoint } from './missed-events.js';
import type { Fetched } from './reports.js';
import { type Run, takeIn } from './run.js';

export const MAX_REPORTED = 1000;

/** Reads Paddle's events back to the last check, or all that it keeps, and logs those we lack. */
export async function fetchEvents(run: Run): Promise<Fetched> {
  const checkpoint = await readCheckpoint(run);
  const total = { events_listed: 0, events_appended: 0, events_missed: 0 };
  const missed: Envelope[] = [];

  for await (const { entries, estimatedTotal } of run.api.events(run.engine.eventTypes)) {
    const events = entries.map(readListedEvent);
    const ids = events.map(({ envelope }) => envelope.event_id);
    const lacking = await notInLog(run, events, ids);
    for (const { envelope } of lacking) run.changed.add(envelope.entity_id);
    const appended = await takeIn(run, 'api', lacking);
    const missedHere = await missedAmong(run, ids, checkpoint);

    total.events_listed += events.length;
    total.events_appended += appended.length;
    total.events_missed += missedHere.length;
    missed.push(...missedHere.slice(0, MAX_REPORTED - missed.length));
    const done = total.events_listed;
    run.onProgress?.('Reading events', done, Math.max(done, estimatedTotal ?? 0));

    const oldest = events.at(-1)?.envelope.occurred_at;
    if (checkpoint && oldest && oldest < checkpoint.since) break;
  }
  return { ...total, last_missed_at: missed[0]?.occurred_at ?? null, missed };
}

function readListedEvent(json: string): NewEvent {
  const body = Buffer.from(json);
  const envelope = readEnvelope(body);
  if (!('problem' in envelope)) return { envelope, body };
  throw new PaddleApiError(
    `Paddle listed something that is no event. ${envelope.problem} Check PADDLE_API_URL.`,
  );
}

async function notInLog(run: Run, events: NewEvent[], ids: string[]): Promise<NewEvent[]> {
  const rows = await run.database.query<{ event_id: string }>(
    'SELECT event_id FROM paddle.events WHERE event_id = ANY ($1)',
    [ids],
  );
  const logged = new Set(rows.map((row) => row.event_id));
  return events.filter(({ envelope }) => !logged.has(envelope.event_id));
}
