import type { Instant } from '#domain/instant';
import type { Outcome } from '#domain/log/outcome';
import type { Step } from '#domain/subscription/fold-subscription';
import { granted } from '#domain/subscription/subscription-state';
import type { Sql } from '#infra/database/connection';
import type { LoggedEvent } from '../../engine/read-histories.js';
import type { TimelineEntry } from './explanation.js';

/** Payments and refunds, which the log files under their own ids. */
const RELATED = `
  SELECT subscription_id, event_id, event_type, occurred_at, state, reason FROM paddle.outcomes
  WHERE subscription_id = ANY ($1) AND event_type NOT LIKE 'subscription.%'
    AND occurred_at <= coalesce($2::timestamptz, 'infinity')`;

/** The other entities' events that name each of these subscriptions. */
export async function readRelated(
  sql: Sql,
  ids: readonly string[],
  at: Instant | null,
): Promise<Map<string, TimelineEntry[]>> {
  const related = new Map(ids.map((id): [string, TimelineEntry[]] => [id, []]));
  const rows = await sql.query<TimelineEntry & { subscription_id: string }>(RELATED, [ids, at]);
  for (const { subscription_id, ...entry } of rows) {
    related.get(subscription_id)?.push({ ...entry, status: null, plans: [] });
  }
  return related;
}

/** The fold's steps keep their replay order. Every other event goes in by its time. */
export function timelineOf(
  steps: readonly Step[],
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
    plans: after ? Object.keys(granted(after)).sort() : [],
  };
}
