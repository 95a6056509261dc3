import { readEnvelope } from '#domain/log/envelope';
import type { NewEvent } from '#infra/database/append-events';
import { PaddleApiError } from '#infra/paddle/api-error';
import { missedAmong, readCheckpoint } from './missed-events.js';
import { MAX_REPORTED, type Reconciling } from './reports.js';
import { type Run, takeIn } from './run.js';
import { WebhookStart } from './webhook-start.js';

/** Reads Paddle's events back to the last check, or all that it keeps, and logs those we lack. */
export async function fetchEvents(run: Run, report: Reconciling): Promise<void> {
  const checkpoint = await readCheckpoint(run);
  const webhookStart = new WebhookStart(run.database);

  for await (const { entries, estimatedTotal } of run.api.events(run.engine.eventTypes)) {
    const events = entries.map(readListedEvent);
    const ids = events.map(({ envelope }) => envelope.event_id);
    const lacking = await notInLog(run, events, ids);
    report.events_listed += events.length;
    for (const { envelope } of lacking) run.changed.add(envelope.entity_id);
    report.events_appended += (await takeIn(run, report, 'api', lacking)).appended;

    const undelivered = await missedAmong(run, ids, checkpoint);
    const missed = await webhookStart.since(undelivered);
    report.events_predating += undelivered.length - missed.length;
    report.events_missed += missed.length;
    report.missed.push(...missed.slice(0, MAX_REPORTED - report.missed.length));
    run.figures.last_missed_at = report.last_missed_at = report.missed[0]?.occurred_at ?? null;
    const done = report.events_listed;
    run.onProgress?.('Reading events', done, Math.max(done, estimatedTotal ?? 0));

    const oldest = events.at(-1)?.envelope.occurred_at;
    if (checkpoint && oldest && oldest < checkpoint.since) break;
  }
  // These make the run a checkpoint. After a failure above, the next run counts all of it again.
  run.figures.events_listed = report.events_listed;
  run.figures.events_missed = report.events_missed;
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
