import { fastify, type FastifyRequest } from 'fastify';
import type { Account } from './account.js';
import { type Destination, serveDestinations } from './api-destinations.js';
import { API_FAULTS, apiError, type ApiFault } from './api-faults.js';
import { type List, listsOf, type Permission, type Query } from './api-lists.js';

interface ApiOptions {
  key?: string;
  /** What the key may read, by default everything. It follows later changes to the array. */
  permissions?: readonly Permission[];
  /** The notification settings, which requests change in place. */
  destinations?: Destination[];
  /** Older events are no longer listed. Paddle keeps 90 days. */
  retentionDays?: number;
  /** Asked before each answer. It may also wait, to hold a page back. */
  fault?: (request: ApiRequest) => ApiFault | undefined | Promise<ApiFault | undefined>;
}

interface ApiRequest {
  /** Counts from 1. */
  number: number;
  method: string;
  url: URL;
}

export interface SimulatedApi {
  url: string;
  key: string;
  requests: ApiRequest[];
  close(): Promise<void>;
}

type ListRequest = FastifyRequest<{ Querystring: Query }>;

/** Serves this account's lists as Paddle's API does, on a free loopback port. */
export async function serveApi(account: Account, options: ApiOptions = {}): Promise<SimulatedApi> {
  const { key = 'simulated-api-key', retentionDays = 90 } = options;
  const requests: ApiRequest[] = [];
  const server = fastify({ forceCloseConnections: true });

  server.addHook('onRequest', async (request, reply) => {
    const seen = { number: requests.length + 1, method: request.method, url: urlOf(request) };
    requests.push(seen);
    const isKnown = request.headers.authorization === `Bearer ${key}`;
    const fault = isKnown ? await options.fault?.(seen) : 'invalid_key';
    return fault && API_FAULTS[fault](reply);
  });

  const mayWrite = (): boolean =>
    options.permissions?.includes('notification_setting.write') ?? true;
  const lists = {
    ...listsOf(account, retentionDays),
    'notification-settings': serveDestinations(server, options.destinations ?? [], mayWrite),
  };
  for (const [name, list] of Object.entries(lists)) {
    server.get(`/${name}`, (request: ListRequest, reply) => {
      if (options.permissions?.includes(list.permission) === false)
        return API_FAULTS.forbidden(reply);
      return isValid(request.query) ? page(request, list) : apiError(reply, 400, 'invalid_field');
    });
  }

  const url = await server.listen({ host: '127.0.0.1', port: 0 });
  return { url, key, requests, close: () => server.close() };
}

/** Paddle has other orders than by id. They are refused here, rather than answered wrongly. */
function isValid(query: Query): boolean {
  const { order_by = 'id[DESC]', per_page = '1', 'updated_at[GTE]': since } = query;
  const isTime = since === undefined || !Number.isNaN(Date.parse(since));
  return ['id[ASC]', 'id[DESC]'].includes(order_by) && /^[1-9]\d*$/.test(per_page) && isTime;
}

function page(request: ListRequest, list: List): object {
  const { query } = request;
  const cursor = { after: query.after, descending: query.order_by !== 'id[ASC]' };
  const size = Math.min(Number(query.per_page ?? list.pageSize.usual), list.pageSize.most);
  const next = urlOf(request);
  const data: object[] = [];
  let hasMore = false;
  for (const [id, entry] of list.entries(cursor, query)) {
    hasMore = data.length === size;
    if (hasMore) break;
    data.push(entry);
    next.searchParams.set('after', id);
  }
  const pagination = {
    per_page: size,
    next,
    has_more: hasMore,
    estimated_total: list.count?.() ?? -1,
  };
  return { data, meta: { request_id: request.id, pagination } };
}

function urlOf(request: FastifyRequest): URL {
  return new URL(request.url, `http://${request.host}`);
}
