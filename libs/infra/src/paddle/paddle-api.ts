import { setTimeout as delay } from 'node:timers/promises';
import got, { type Got, HTTPError, RequestError } from 'got';
import type { Environment } from '#domain/log/envelope';
import { STATUSES } from '#domain/subscription/subscription';
import { checkKeyEnvironment, type Endpoint, explain, PaddleApiError } from './api-error.js';
import { type Page, readPage } from './page.js';
import { withoutField } from './raw-json.js';

interface PaddleApiOptions {
  url: string;
  key: string;
  environment: Environment;
  /** Paddle allows 240 for each IP address, and the site needs most of them. */
  requestsPerMinute: number;
  timeoutMs?: number;
  /** The longest wait between attempts, unless Paddle asks for a longer one. */
  backoffLimitMs?: number;
  signal?: AbortSignal;
}

const EVENTS: Endpoint = { path: 'events', permission: 'notification.read' };
const SUBSCRIPTIONS: Endpoint = { path: 'subscriptions', permission: 'subscription.read' };

/** Reads Paddle's lists, a page at a time. */
export class PaddleApi {
  private readonly http: Got;
  private nextRequestAt = 0;

  constructor(private readonly options: PaddleApiOptions) {
    checkKeyEnvironment(options.key, options.environment);
    this.http = got.extend({
      prefixUrl: options.url,
      headers: {
        authorization: `Bearer ${options.key}`,
        'paddle-version': '1',
        'user-agent': 'paddle-ledger',
      },
      followRedirect: false,
      timeout: { request: options.timeoutMs ?? 30_000 },
      retry: { limit: 4, maxRetryAfter: 120_000, backoffLimit: options.backoffLimitMs ?? 8000 },
      hooks: { beforeRequest: [() => this.pace()] },
    });
  }

  /**
   * Events of these types, newest first. The caller stops when it has gone back far enough, which
   * needs no stored cursor: Paddle may not accept the id of an event that it no longer keeps.
   */
  events(types: readonly string[]): AsyncGenerator<Page> {
    return this.pages(EVENTS, { order_by: 'id[DESC]', event_type: types.join(',') });
  }

  /** Every subscription, without `management_urls`, which hold tokens that act for the buyer. */
  async *subscriptions(): AsyncGenerator<Page> {
    const query = { order_by: 'id[ASC]', status: STATUSES.join(',') };
    for await (const page of this.pages(SUBSCRIPTIONS, query)) {
      const entries = page.entries.map((entry) => withoutField(entry, 'management_urls'));
      yield { ...page, entries };
    }
  }

  private async *pages(endpoint: Endpoint, query: Record<string, string>): AsyncGenerator<Page> {
    const cursors = new Set<string>();
    let page = await this.page(endpoint, query);
    yield page;
    while (page.after !== null) {
      if (cursors.has(page.after)) {
        throw new PaddleApiError(`GET /${endpoint.path} repeats a page. Check PADDLE_API_URL.`);
      }
      cursors.add(page.after);
      page = await this.page(endpoint, { ...query, after: page.after });
      yield page;
    }
  }

  private async page(endpoint: Endpoint, query: Record<string, string>): Promise<Page> {
    const { signal, url } = this.options;
    try {
      const searchParams = { ...query, per_page: 200 };
      const response = await this.http.get(endpoint.path, { searchParams, signal });
      if (response.statusCode !== 200) throw new HTTPError(response);
      return readPage(response.body, endpoint.path);
    } catch (error) {
      signal?.throwIfAborted();
      throw error instanceof RequestError ? explain(error, endpoint, new URL(url).origin) : error;
    }
  }

  private async pace(): Promise<void> {
    const now = performance.now();
    const turn = Math.max(now, this.nextRequestAt);
    this.nextRequestAt = turn + 60_000 / this.options.requestsPerMinute;
    await delay(turn - now, undefined, { signal: this.options.signal });
  }
}
