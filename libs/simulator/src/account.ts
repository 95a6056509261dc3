import type { Entity, Envelope } from './payloads.js';

export interface Cursor {
  /** Only what comes after this id, in the order asked for. */
  after?: string;
  descending?: boolean;
}

export interface EventCursor extends Cursor {
  /** Leaves out what occurred earlier, in Unix milliseconds. */
  since?: number;
}

/** What Paddle holds for one seller, in the order of its ids. */
export interface Account {
  events(cursor?: EventCursor): Iterable<Envelope>;
  subscriptions(cursor?: Cursor): Iterable<Entity>;
  readonly subscriptionCount: number;
}

/** An account written by hand. It follows later changes to the two arrays. */
export function fixedAccount(held: { events?: Envelope[]; subscriptions?: Entity[] }): Account {
  return {
    events: (cursor) =>
      inOrder(held.events ?? [], (event) => event.event_id, cursor).filter(
        (event) => Date.parse(event.occurred_at) >= (cursor?.since ?? -Infinity),
      ),
    subscriptions: (cursor) => inOrder(held.subscriptions ?? [], (entity) => entity.id, cursor),
    get subscriptionCount() {
      return held.subscriptions?.length ?? 0;
    },
  };
}

export function inOrder<T>(all: T[], idOf: (one: T) => string, cursor: Cursor = {}): T[] {
  const follows = (id: string, other: string): boolean =>
    cursor.descending ? id < other : id > other;
  return all
    .filter((one) => cursor.after === undefined || follows(idOf(one), cursor.after))
    .sort((a, b) => (follows(idOf(a), idOf(b)) ? 1 : -1));
}
