import { count, number } from '#infra/numbers';
import type { Imported, Reconciling, RunReport } from './reports.js';

// What the command and the console both say of a run. Neither needs advice of its own here.

export function wordFetch(report: Reconciling): string {
  const { events_listed, events_appended, events_missed, events_predating } = report;
  const young = events_appended - events_missed - events_predating;
  return sentences(
    `Paddle listed ${count(events_listed, 'event')}.`,
    `Fetched ${count(events_appended, 'new event')}.`,
    `Webhooks had missed ${count(events_missed, 'event')}.`,
    events_predating > 0 && `Older than this installation: ${number(events_predating)}.`,
    young > 0 && `Too recent to count as missed: ${number(young)}.`,
  );
}

/** Null if no subscription was compared. */
export function wordComparison(report: Reconciling): string | null {
  const { subscriptions_listed, subscriptions_held, repaired = 0 } = report;
  const { subscriptions_unlisted: unlisted = 0 } = report;
  if (subscriptions_listed === undefined) return null;
  return sentences(
    `Paddle listed ${count(subscriptions_listed, 'subscription')}.`,
    `Repaired ${count(repaired, 'subscription')}.`,
    wordHeld(subscriptions_held),
    unlisted > 0 &&
      `Paddle did not list ${count(unlisted, 'subscription')} with access here. ` +
        'Check that the API key is of the right account.',
  );
}

export function wordImport({
  subscriptions_listed,
  subscriptions_held,
  appended,
}: Imported): string {
  return sentences(
    `Paddle listed ${count(subscriptions_listed, 'subscription')}.`,
    `Logged ${count(appended, 'new snapshot')}.`,
    wordHeld(subscriptions_held),
  );
}

/** Null if everything that was fetched could be applied. */
export function wordFailed({ events_failed }: RunReport): string | null {
  if (events_failed === 0) return null;
  return `${count(events_failed, 'event')} could not be applied. The attention list says why.`;
}

export const SHIFTS_UNKNOWN = 'Who gained or lost could not be read. The change feed has it.';

export function sentences(...parts: (string | false | null)[]): string {
  return parts.filter(Boolean).join(' ');
}

function wordHeld(held: number | undefined): string | false {
  return held !== undefined && `The table holds ${count(held, 'subscription')}.`;
}
