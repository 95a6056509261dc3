import type { LedgerEvent } from '../log/event.js';
import type { Flag } from '../log/outcome.js';
import type { SellerRecords } from './seller-records.js';
import type { Account } from './source.js';

export interface Binding {
  account: Account | null;
  flags: Flag[];
}

/**
 * Whose this entity is. The browser can set and replace `custom_data`, so only a token that
 * we issued counts, and only the first. An admin's link overrides it and settles every doubt.
 */
export function bind(
  entityId: string,
  events: readonly LedgerEvent[],
  { tokens, links }: SellerRecords,
): Binding {
  const link = links.get(entityId);
  if (link !== undefined) return { account: link, flags: [] };

  const firstSeen = new Map<string, LedgerEvent>();
  for (const event of events) {
    const { token } = event.facts;
    if (token && !firstSeen.has(token)) firstSeen.set(token, event);
  }
  const offered = [...firstSeen].map(([token, event]) => ({ token, event }));
  const [first, ...later] = offered.filter(({ token }) => tokens.has(token));
  const unknown = offered.filter(({ token }) => !tokens.has(token));

  const flags = [
    ...flag('link_conflict', later, 'another checkout token. The first one still decides'),
    ...flag('invalid_token', unknown, 'a checkout token that was never issued. It binds nothing'),
  ];
  return { account: tokens.get(first?.token ?? '') ?? null, flags };
}

interface Offer {
  token: string;
  event: LedgerEvent;
}

function flag(kind: Flag['kind'], offers: readonly Offer[], what: string): Flag[] {
  const [oldest, newest] = [offers[0]?.event, offers.at(-1)?.event];
  if (!oldest || !newest) return [];
  return [
    {
      kind,
      subject: oldest.entity_id,
      entity_id: oldest.entity_id,
      since: oldest.occurred_at,
      detail: `Event ${newest.event_id} carries ${what}.`,
      params: { event_id: newest.event_id },
      revision: String(offers.length),
      tokens: kind === 'invalid_token' ? offers.map(({ token }) => token) : undefined,
    },
  ];
}

/** An entity that gives no access needs no admin. Its unknown tokens are kept, so that one issued later binds it. */
export function onlyAwaitedTokens(flags: readonly Flag[]): Flag[] {
  return flags.flatMap((flag) => (flag.tokens ? { ...flag, kind: 'awaited_token' } : []));
}
