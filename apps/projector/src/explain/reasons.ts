import type { Standing } from '#domain/standing';
import type { Status } from '#domain/subscription';
import type { ExplainedGrant, ExplainedSubscription } from './explanation.js';

const VERDICTS: Record<Status, string> = {
  active: 'Has access: it is active',
  trialing: 'Has access: it is in its trial',
  past_due: 'Has access: it is past due, and Paddle is still retrying the payment',
  paused: 'No access: it is paused',
  canceled: 'No access: it is canceled',
};

/** Why a subscription that stands here has access or not. */
export function reasonFor(standing: Standing | null, isEntitled: boolean): string {
  if (!standing) return 'No access: no event of it has applied.';
  const { status, event, items, held, details } = standing;
  const verdict = `${VERDICTS[status]}, as event ${event.event_id} of ${event.occurred_at} says.`;
  if (!isEntitled) return verdict;

  const unmapped = items.filter((item) => !item.plan).map((item) => item.price_id);
  const { scheduled_change_action: action, scheduled_change_at: when } = details;
  return [
    verdict,
    unmapped.length > 0 && `The catalog has no plan for ${unmapped.join(', ')}.`,
    held.size > 0 && `Until it does, ${[...held.keys()].join(', ')} is held.`,
    action && `A ${action} is scheduled for ${when}, and counts once Paddle says it happened.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function accountReasonFor(hasAccount: boolean, isLinked: boolean): string {
  if (isLinked) return hasAccount ? 'An admin linked it.' : 'An admin unlinked it.';
  return hasAccount
    ? 'Its first valid checkout token names the account.'
    : 'It has no valid checkout token, and no link.';
}

/** Why a customer or an account has access or not. */
export function reasonForAll(
  subscriptions: readonly ExplainedSubscription[],
  grants: readonly ExplainedGrant[],
): string {
  const all = [
    ...subscriptions.map(({ is_entitled, subscription_id, status, event_id }) => ({
      is_entitled,
      words: status
        ? `${subscription_id} is ${status.replace('_', ' ')} (event ${event_id})`
        : `${subscription_id} has no event that applies`,
    })),
    ...grants.map(({ is_entitled, plan, ends_at }) => ({
      is_entitled,
      words: `a grant of ${plan} ${is_entitled ? 'runs until' : 'ended'} ${ends_at}`,
    })),
  ];
  if (all.length === 0) return 'No access: it has no subscription and no grant.';
  const giving = all.filter((source) => source.is_entitled);
  const [verdict, sources] = giving.length > 0 ? ['Has access', giving] : ['No access', all];
  const caveats = new Set(subscriptions.flatMap(({ caveat }) => caveat ?? []));
  return [`${verdict}: ${sources.map((source) => source.words).join('; ')}.`, ...caveats].join(' ');
}
