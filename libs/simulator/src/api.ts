import { fastify, type FastifyRequest } from 'fastify';
import type { Account, Cursor } from './account.js';
import { API_FAULTS, type ApiFault } from './api-faults.js';

interface ApiOptions {
  key?: string;
  /** Older events are no longer listed. Paddle keeps 90 days. */
  retentionDays?: number;
  /** Asked before each answer. It may also wait, to hold a page back. */
  fault?: (request: ApiRequest) => ApiFault | undefined | Promise<ApiFault | undefined>;
}

interface ApiRequest {
  /** Counts from 1. */
  number: number;
  url: URL;
}

export interface SimulatedApi {
  url: string;
  key: string;
  requests: ApiRequest[];
  close(): Promise<void>;
}

type ListRequest = FastifyRequest<{ Querystring: Record<string, string | undefined> }>;

/** Serves `GET /events` and `GET /subscriptions` for this account, on a free loopback port. */
export async function serveApi(account: Account, options: ApiOptions = {}): Promise<SimulatedApi> {
  const { key = 'simulated-api-key', retentionDays = 90 } = options;
  const requests: ApiRequest[] = [];
  const server = fastify({ forceCloseConnections: true });

  server.addHook('onRequest', async (request, reply) => {
    const seen = { number: requests.length + 1, url: urlOf(request) };
    requests.push(seen);
    const isKnown = request.headers.authorization === `Bearer ${key}`;
    const fault = isKnown ? await options.fault?.(seen) : 'invalid_key';
    return fault && API_FAULTS[fault](reply);
  });

  server.get('/events', (request: ListRequest) => {
    const cursor = { ...cursorOf(request), since: Date.now() - retentionDays * 86_400_000 };
    function* listed(): Generator<[string, object]> {
      for (const { notification_id, ...event } of account.events(cursor)) {
        if (allows(request.query.event_type, event.event_type)) yield [event.event_id, event];
      }
    }
    return page(request, listed(), -1);
  });

  server.get('/subscriptions', (request: ListRequest) => {
    function* listed(): Generator<[string, object]> {
      for (const entity of account.subscriptions(cursorOf(request))) {
        if (!allows(request.query.status, entity.status)) continue;
        const cancel = `https://portal.example.com/${entity.id}/cancel?token=${requests.length}`;
        yield [entity.id, { ...entity, management_urls: { update_payment_method: null, cancel } }];
      }
    }
    return page(request, listed(), account.subscriptionCount);
  });

  const url = await server.listen({ host: '127.0.0.1', port: 0 });
  return { url, key, requests, close: () => server.close() };
}

function page(request: ListRequest, listed: Iterable<[string, object]>, total: number): object {
  const size = Math.min(Number(request.query.per_page ?? 50), 200);
  const next = urlOf(request);
  const data: object[] = [];
  let hasMore = false;
  for (const [id, entry] of listed) {
    hasMore = data.length === size;
    if (hasMore) break;
    data.push(entry);
    next.searchParams.set('after', id);
  }
  const pagination = { per_page: size, next, has_more: hasMore, estimated_total: total };
  return { data, meta: { request_id: request.id, pagination } };
}

function cursorOf({ query }: ListRequest): Cursor {
  return { after: query.after, descending: query.order_by !== 'id[ASC]' };
}

function allows(filter: string | undefined, value: unknown): boolean {
  return filter === undefined || filter.split(',').includes(value as string);
}

function urlOf(request: FastifyRequest): URL {
  return new URL(request.url, `http://${request.host}`);
}
