import { type Finding, word, type Wording } from '#domain/finding';
import type { Instant } from '#domain/instant';
import type { Status } from '#domain/subscription/subscription';
import type { Payment } from '#domain/transaction/fold-transaction';
import type { CauseCodes, Explanation, NoteCodes } from './explanation.js';

/** How an interface writes a moment. */
type WriteTime = (at: Instant) => string;

const STATUS_WORDS: Record<Status, string> = {
  active: 'it is active',
  trialing: 'it is in its trial',
  past_due: 'it is past due, which keeps access until Paddle pauses or cancels it',
  paused: 'it is paused',
  canceled: 'it is canceled',
};
const INVOICE_UNPAID = 'it is past due on an invoice, which Paddle never ends by itself';

const ALL_IGNORED = 'the catalog ignores every item of it';
const PURCHASE_WORDS = {
  granted: '',
  refunded: ', and the money has gone back',
  ignored: ', which the catalog ignores',
  unmapped: ', which has no plan. A one-time price needs a mapping of its own',
};

const plain = (status: string): string => status.replace('_', ' ');
const listed = (plans: string[]): string => plans.join(', ') || 'no plan';

/** The causes as one clause, to follow "because". */
export function wordCauses(causes: readonly Finding<CauseCodes>[], time: WriteTime): string {
  const wording: Wording<CauseCodes> = {
    own_status: ({ status, is_ignored, is_invoiced, event_id, occurred_at }) => {
      const state = status === 'past_due' && is_invoiced ? INVOICE_UNPAID : STATUS_WORDS[status];
      return `${is_ignored ? ALL_IGNORED : state}, as event ${event_id} of ${time(occurred_at)} says`;
    },
    purchase: ({ transaction_id, price_id, state }) =>
      `${transaction_id} bought ${price_id}${PURCHASE_WORDS[state]}`,
    no_purchase: ({ status, subscription_id }) =>
      `it is ${plain(status ?? 'not billed')}, and has no paid one-time item${subscription_id ? `. What it pays for is ${subscription_id}` : ''}`,
    subscription: ({ subscription_id, status, event_id }) =>
      status
        ? `${subscription_id} is ${plain(status)} (event ${event_id})`
        : `${subscription_id} has no event that applies`,
    site_reads: ({ id, is_entitled, plans }) =>
      `as the site reads it, ${id} gives ${is_entitled ? `access with ${listed(plans)}` : 'no access'}`,
    grant: ({ plan, ends_at, is_running }) =>
      `a grant of ${plan} ${is_running ? 'runs until' : 'ended'} ${time(ends_at)}`,
    no_event: () => 'no event of it has applied',
    no_source: () => 'it has no subscription, no purchase and no grant',
  };
  return causes.map((cause) => word(wording, cause)).join('; ');
}

export function wordNotes(notes: readonly Finding<NoteCodes>[], time: WriteTime): string[] {
  const wording: Wording<NoteCodes> = {
    unmapped: ({ price_ids, held_plans }) =>
      `The catalog has no plan for ${price_ids.join(', ')}.` +
      (held_plans.length > 0 ? ` Until it does, ${held_plans.join(', ')} is held.` : ''),
    scheduled: ({ action, at }) =>
      `A ${action} is scheduled${at ? ` for ${time(at)}` : ''}, and counts once Paddle says it happened.`,
    log_says: ({ id, status, plans, account_id }) =>
      status
        ? `By the log, ${id} is ${plain(status)} and gives ${listed(plans)}${account_id ? ` to account ${account_id}` : ''}.`
        : `By the log, there is no ${id}.`,
    pending: () => 'It has pending events, which the site does not see yet.',
    locked: () => 'The site has its row locked, and a projector keeps trying.',
    refused: ({ error }) =>
      `The database refused its new row: ${error}. Mend that, then replay the failed events.`,
    not_replayed: ({ event_id }) =>
      event_id ? `Replay event ${event_id} to bring it up to date.` : 'A reprojection removes it.',
  };
  return notes.map((note) => word(wording, note));
}

/** The sentences of the command and the API, which write times as they are. */
export function reasonOf({
  is_entitled,
  causes,
  notes,
}: Pick<Explanation, 'is_entitled' | 'causes' | 'notes'>): string {
  const verdict = `${is_entitled ? 'Has' : 'No'} access: ${wordCauses(causes, String)}.`;
  return [verdict, ...new Set(wordNotes(notes, String))].join(' ');
}

export function accountReasonFor(hasAccount: boolean, boundBy: Payment['boundBy']): string {
  if (boundBy === 'subscription') return 'It belongs where its subscription does.';
  if (boundBy === 'link') return hasAccount ? 'An admin linked it.' : 'An admin unlinked it.';
  return hasAccount
    ? 'Its first valid checkout token names the account.'
    : 'It has no valid checkout token, and no link.';
}
