import type { Instant } from '#domain/instant';
import type { Outcome } from '#domain/log/outcome';
import type { Step } from '#domain/subscription/fold-subscription';
import type { Sql } from '#infra/database/connection';
import type { LoggedEvent } from '../../engine/projection.js';
import type { TimelineEntry } from './explanation.js';

/** Other entities' events that belong on the timelines of these ones, by id. */
export type ReadRelated = (
  sql: Sql,
  ids: readonly string[],
  at: Instant | null,
) => Promise<Map<string, TimelineEntry[]>>;

/** Takes a query of outcomes, each with the `id` of the entity on whose timeline it belongs. */
const relatedBy =
  (outcomes: string): ReadRelated =>
  async (sql, ids, at) => {
    const related = new Map(ids.map((id): [string, TimelineEntry[]] => [id, []]));
    const rows = await sql.query<TimelineEntry & { id: string }>(
      `SELECT id, event_id, event_type, occurred_at, state, reason FROM (${outcomes}) o
     WHERE id = ANY ($1) AND occurred_at <= coalesce($2::timestamptz, 'infinity')`,
      [ids, at],
    );
    for (const { id, ...entry } of rows)
      related.get(id)?.push({ ...entry, status: null, plans: [] });
    return related;
  };

/** A subscription's payments and refunds, which the log files under their own ids. */
export const readRelated = relatedBy(`
  SELECT subscription_id AS id, * FROM paddle.outcomes WHERE event_type NOT LIKE 'subscription.%'`);

export const readAdjustmentEvents = relatedBy(`
  SELECT a.transaction_id AS id, o.* FROM paddle.adjustments a
  JOIN paddle.events e ON e.entity_id = a.adjustment_id JOIN paddle.outcomes o USING (event_id)`);

/** The events that the fold applied keep its order. Every other event is inserted by its time. */
export function timelineOf(
  steps: readonly Outcome[],
  ignored: readonly Outcome[],
  related: readonly TimelineEntry[],
): TimelineEntry[] {
  const timeline = steps.map(entryOf);
  for (const entry of [...ignored.map(entryOf), ...related]) {
    const before = timeline.findLastIndex((other) => other.occurred_at <= entry.occurred_at);
    timeline.splice(before + 1, 0, entry);
  }
  return timeline;
}

/** The state is the stored one, which is what every list of events shows. */
function entryOf({ event, after }: Outcome & Partial<Step>): TimelineEntry {
  const { event_id, event_type, occurred_at, stored } = event as LoggedEvent;
  return {
    event_id,
    event_type,
    occurred_at,
    state: stored?.state ?? 'pending',
    reason: stored?.reason ?? null,
    status: after?.status ?? null,
    plans: after ? Object.keys(after.granted).sort() : [],
  };
}
