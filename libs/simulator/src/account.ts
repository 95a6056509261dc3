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
  transactions(cursor?: Cursor): Iterable<Entity>;
  adjustments(cursor?: Cursor): Iterable<Entity>;
  customers(cursor?: Cursor): Iterable<Entity>;
  readonly subscriptionCount: number;
}

export type EntityList = 'subscriptions' | 'transactions' | 'adjustments' | 'customers';

/** An account written by hand. It follows later changes to the arrays. */
export function fixedAccount(
  held: { events?: Envelope[] } & { [List in EntityList]?: Entity[] },
): Account {
  const events = sortedList(
    () => held.events ?? [],
    (event) => event.event_id,
  );
  const entities = (list: EntityList): Account[EntityList] =>
    sortedList(
      () => held[list] ?? [],
      (entity) => entity.id,
    );
  return {
    *events(cursor = {}) {
      for (const event of events(cursor)) if (occursSince(event, cursor)) yield event;
    },
    subscriptions: entities('subscriptions'),
    transactions: entities('transactions'),
    adjustments: entities('adjustments'),
    customers: entities('customers'),
    get subscriptionCount() {
      return held.subscriptions?.length ?? 0;
    },
  };
}

export function occursSince(event: Envelope, { since = -Infinity }: EventCursor): boolean {
  return Date.parse(event.occurred_at) >= since;
}

export function inOrder<T>(all: T[], idOf: (one: T) => string, cursor: Cursor): Iterable<T> {
  return sortedList(() => all, idOf)(cursor);
}

/**
 * Lists an array by id. It sorts for a first page, and again only if the array was replaced or its
 * length has changed, so that a page costs no more in a long list than in a short one.
 */
function sortedList<T>(
  read: () => T[],
  idOf: (one: T) => string,
): (cursor?: Cursor) => Generator<T> {
  let all: T[] = [];
  let order: { id: string; index: number }[] = [];

  return function* ({ after, descending } = {}) {
    if (after === undefined || read() !== all || all.length !== order.length) {
      all = read();
      order = all.map((one, index) => ({ id: idOf(one), index }));
      order.sort((a, b) => Number(a.id > b.id) - Number(a.id < b.id));
    }
    const at = (place: number): (typeof order)[number] =>
      order[descending ? order.length - 1 - place : place]!;
    const follows = (id: string): boolean =>
      after === undefined || (descending ? id < after : id > after);
    const start = firstWhere(order.length, (place) => follows(at(place).id));
    for (let place = start; place < order.length; place++) yield all[at(place).index]!;
  };
}

/** A binary search, for a test that holds from some place on. It gives `count` if there is none. */
function firstWhere(count: number, holds: (place: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
