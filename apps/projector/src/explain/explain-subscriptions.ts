import { fold, type Folded } from '#domain/fold';
import type { Instant } from '#domain/instant';
import type { SellerRecords } from '#domain/seller-records';
import { granted } from '#domain/standing';
import type { Connection } from '#infra/database/connection';
import { type LoggedEvent, readHistories } from '../projection/read-histories.js';
import { readSellerRecords } from '../projection/read-seller-records.js';
import { PENDING, readShown, type Shown, staleCaveat } from './caveat.js';
import type { ExplainedSubscription, TimelineEntry } from './explanation.js';
import { accountReasonFor, reasonFor } from './reasons.js';

/** Payments and refunds, which the log files under their own ids. */
const RELATED = `
  SELECT subscription_id, json_agg(json_build_object(
           'event_id', event_id, 'event_type', event_type, 'state', state, 'reason', reason,
           'occurred_at', to_char(occurred_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'),
           'status', NULL, 'plans', '[]'::json)) AS entries
  FROM paddle.outcomes
  WHERE subscription_id = ANY ($1) AND event_type NOT LIKE 'subscription.%'
    AND occurred_at <= coalesce($2::timestamptz, 'infinity')
  GROUP BY subscription_id`;

/** Folds the events that had occurred by `at`, under today's catalog and links. */
export async function explainSubscriptions(
  tx: Connection,
  ids: readonly string[],
  at: Instant | null,
): Promise<ExplainedSubscription[]> {
  const histories = await readHistories(tx, ids, false);
  const records = await readSellerRecords(tx, [...histories.values()].flat());
  const rows = await tx.query<{ subscription_id: string; entries: TimelineEntry[] }>(RELATED, [
    ids,
    at,
  ]);
  const related = new Map(rows.map((row) => [row.subscription_id, row.entries]));
  const table = at === null ? await readShown(tx, ids) : null;

  return [...histories].map(([id, history]) => {
    const events = history.filter((event) => at === null || event.occurred_at <= at);
    return explain(id, events, records, related.get(id) ?? [], table);
  });
}

function explain(
  subscription_id: string,
  events: readonly LoggedEvent[],
  records: SellerRecords,
  related: readonly TimelineEntry[],
  table: ReadonlyMap<string, Shown> | null,
): ExplainedSubscription {
  const folded = fold(events, records);
  const { subscription, steps } = folded;
  const is_entitled = subscription?.is_entitled ?? false;
  const timeline = timelineOf(folded, events, related);
  const caveat = timeline.some((entry) => entry.state === 'pending')
    ? PENDING
    : table && staleCaveat(subscription, table.get(subscription_id));
  const reason = reasonFor(steps.at(-1)?.standing ?? null, is_entitled);
  return {
    subscription_id,
    customer_id: subscription?.customer_id ?? null,
    account_id: subscription?.account_id ?? null,
    resource: subscription?.resource ?? null,
    status: subscription?.status ?? null,
    is_entitled,
    plans: Object.keys(subscription?.quantities ?? {}).sort(),
    event_id: subscription?.last_event_id ?? null,
    reason: caveat ? `${reason} ${caveat}` : reason,
    caveat,
    account_reason: accountReasonFor(
      subscription?.account_id != null,
      subscription !== null && records.links.has(subscription_id),
    ),
    timeline,
  };
}

/** The fold's steps keep their replay order. Every other event goes in by its time. */
function timelineOf(
  { steps, outcomes }: Folded,
  events: readonly LoggedEvent[],
  related: readonly TimelineEntry[],
): TimelineEntry[] {
  const pending = new Set(events.filter((event) => !event.stored).map((event) => event.event_id));
  const entries = outcomes.map(({ event, state, reason }, index): TimelineEntry => {
    const { event_id, event_type, occurred_at } = event;
    const standing = steps[index]?.standing;
    return {
      event_id,
      event_type,
      occurred_at,
      state: pending.has(event_id) ? 'pending' : state,
      reason,
      status: standing?.status ?? null,
      plans: standing ? [...granted(standing).keys()].sort() : [],
    };
  });

  const timeline = entries.slice(0, steps.length);
  for (const entry of [...entries.slice(steps.length), ...related]) {
    const before = timeline.findLastIndex((other) => other.occurred_at <= entry.occurred_at);
    timeline.splice(before + 1, 0, entry);
  }
  return timeline;
}
