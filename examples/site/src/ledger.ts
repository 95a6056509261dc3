import createClient, { type Client } from 'openapi-fetch';
import type { components, paths } from '../generated/ledger.js';

export type Account = components['schemas']['AccountSummary'];
export type Subscription = components['schemas']['AccountSubscription'];
export type Payment = components['schemas']['TransactionRow'];
export type Payments = { data: Payment[]; next: string | null };

/** The client lets an unknown parameter through, so each query is held to this type. */
type Query<Path extends keyof paths> = NonNullable<paths[Path]['get']>['parameters']['query'];
type Reply<Data> = { data?: Data; error?: { detail: string }; response: Response };

const TIMEOUT_SECONDS = 5;
const PAYMENTS_PER_PAGE = 12;

/** The ledger gave no answer, which says nothing about what the account has paid for. */
export class NoAnswer extends Error {}

export class Ledger {
  private readonly client: Client<paths>;

  constructor(baseUrl: string, siteToken: string) {
    this.client = createClient({ baseUrl, headers: { authorization: `Bearer ${siteToken}` } });
  }

  /** With `wait`, a "no" is held back for that many seconds, in case the payment is on its way. */
  async isEntitled(id: string, plan: string, wait = 0): Promise<boolean> {
    const route = '/api/v1/accounts/{id}/entitlements';
    const query = { plan, wait } satisfies Query<typeof route>;
    const request = { params: { path: { id }, query }, signal: deadline(wait) };
    return (await answerOf(this.client.GET(route, request))).is_entitled;
  }

  account(id: string): Promise<Account> {
    const request = { params: { path: { id } }, signal: deadline() };
    return answerOf(this.client.GET('/api/v1/accounts/{id}', request));
  }

  /** A cursor that the ledger refuses came from a mangled link, and leads to the first page. */
  async payments(id: string, after?: string): Promise<Payments> {
    const route = '/api/v1/accounts/{id}/transactions';
    const query = { after, limit: PAYMENTS_PER_PAGE } satisfies Query<typeof route>;
    const request = { params: { path: { id }, query }, signal: deadline() };
    const reply = this.client.GET(route, request);
    const status = await reply.then(
      ({ response }) => response.status,
      () => undefined,
    );
    return status === 400 && after !== undefined ? this.payments(id) : answerOf(reply);
  }

  async checkoutToken(account_id: string): Promise<string> {
    const request = { body: { account_id }, signal: deadline() };
    return (await answerOf(this.client.POST('/api/v1/checkout-tokens', request))).token;
  }
}

const deadline = (wait = 0): AbortSignal => AbortSignal.timeout((wait + TIMEOUT_SECONDS) * 1000);

async function answerOf<Data>(reply: Promise<Reply<Data>>): Promise<Data> {
  const { data, error, response } = await reply.catch((cause: unknown) => {
    throw new NoAnswer(`The ledger did not answer: ${String(cause)}`, { cause });
  });
  if (data) return data;
  throw new NoAnswer(`The ledger answered ${response.status}: ${error?.detail ?? 'no reason'}`);
}
