import type { Account, Cursor, EntityList } from './account.js';
import type { Entity } from './payloads.js';

export type Permission =
  | `${'notification' | 'subscription' | 'transaction' | 'adjustment' | 'customer'}.read`
  | 'notification_setting.write';

export type Query = Record<string, string | undefined>;

type Entries = Iterable<[id: string, entry: object]>;

export interface List {
  permission: Permission;
  pageSize: { usual: number; most: number };
  entries(cursor: Cursor, query: Query): Entries;
  /** Without it `estimated_total` is -1, as Paddle's can be. */
  count?(): number;
}

/** The lists of Paddle's API, by path. */
export function listsOf(
  account: Account,
  retentionDays: number,
): Record<'events' | EntityList, List> {
  let linksIssued = 0;
  return {
    events: {
      permission: 'notification.read',
      pageSize: { usual: 50, most: 200 },
      *entries(cursor, query) {
        const since = Date.now() - retentionDays * 86_400_000;
        for (const { notification_id, ...event } of account.events({ ...cursor, since })) {
          if (allows(query.event_type, event.event_type)) yield [event.event_id, event];
        }
      },
    },
    subscriptions: {
      permission: 'subscription.read',
      pageSize: { usual: 50, most: 200 },
      count: () => account.subscriptionCount,
      *entries(cursor, query) {
        for (const [id, entity] of withStatus(account.subscriptions(cursor), query.status)) {
          const cancel = `https://portal.example.com/${id}/cancel?token=${++linksIssued}`;
          yield [id, { ...entity, management_urls: { update_payment_method: null, cancel } }];
        }
      },
    },
    transactions: {
      permission: 'transaction.read',
      pageSize: { usual: 30, most: 30 },
      *entries(cursor, { id: ids, status, 'updated_at[GTE]': since }) {
        for (const [id, entity] of withStatus(account.transactions(cursor), status)) {
          if (!allows(ids, id)) continue;
          if (!since || Date.parse(String(entity.updated_at)) >= Date.parse(since))
            yield [id, entity];
        }
      },
    },
    adjustments: {
      permission: 'adjustment.read',
      pageSize: { usual: 10, most: 50 },
      entries: (cursor, { status }) => withStatus(account.adjustments(cursor), status),
    },
    customers: {
      permission: 'customer.read',
      pageSize: { usual: 50, most: 200 },
      entries: (cursor, { status = 'active' }) => withStatus(account.customers(cursor), status),
    },
  };
}

function* withStatus(entities: Iterable<Entity>, filter?: string): Generator<[string, Entity]> {
  for (const entity of entities) if (allows(filter, entity.status)) yield [entity.id, entity];
}

function allows(filter: string | undefined, value: unknown): boolean {
  return filter === undefined || filter.split(',').includes(value as string);
}
