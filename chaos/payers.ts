import type { Sql } from '#infra/database/connection';
import type { Envelope } from '#simulator/payloads';
import { PRICES } from '#simulator/prices';
import type { AppProcess } from './app-process.js';
import { oneOf } from './faults/fault.js';
import type { Access } from './follower.js';
import { Invariant } from './invariant.js';
import type { Account, Seller } from './seller.js';

interface Payer extends Account {
  subscription_id: string;
  /** Once its subscription has been seen stored, its account must read true. */
  isStored: boolean;
}

interface SubscriptionData {
  status: string;
  items: { price: { id: string } }[];
  custom_data: { ledger_token: string } | null;
}

/** Every one of the seller's catalogs gives this plan for its price. */
const PLAN = 'listing';
const PAID_STATUSES = ['active', 'trialing', 'past_due'];
const PAYERS_PER_QUERY = 300;

const READ = `
  SELECT paddle.is_entitled(account_id, '${PLAN}', resource),
         (SELECT true FROM paddle.subscriptions s WHERE s.subscription_id = payer.subscription_id) AS is_stored
  FROM json_to_recordset($1) AS payer (subscription_id text, account_id text, resource text)`;

/**
 * Watches that no payer loses access. A payer is a subscription with an account, of which every
 * event sent so far pays for the plan. Whichever of those have been applied, and whatever catalog
 * or erasure has come, the truth is that it has the plan.
 */
export class Payers {
  readonly bySql = new Invariant('A payer reads true from `paddle.is_entitled`');
  readonly byHttp = new Invariant('A payer reads true over HTTP');
  readonly byFeed = new Invariant("A payer's change in the feed keeps the plan");
  readonly invariants = [this.bySql, this.byHttp, this.byFeed];
  private readonly payers = new Map<string, Payer>();
  private readonly lapsed = new Set<string>();
  private turns: Payer[] = [];

  constructor(
    private readonly sql: Sql,
    private readonly accounts: Seller['accounts'],
  ) {}

  /** Call it before the event is sent. */
  expect({ event_type, data }: Envelope): void {
    if (!event_type.startsWith('subscription.') || this.lapsed.has(data.id)) return;
    const { status, items, custom_data } = data as unknown as SubscriptionData;
    const account = this.accounts.get(custom_data?.ledger_token ?? '');
    const pays =
      PAID_STATUSES.includes(status) &&
      items.some(({ price }) => price.id === PRICES[PLAN].priceId);
    if (!account || !pays) {
      this.lapsed.add(data.id);
      this.payers.delete(data.id);
    } else if (!this.payers.has(data.id)) {
      this.payers.set(data.id, { subscription_id: data.id, ...account, isStored: false });
    }
  }

  /** Asks about the next few hundred. */
  async askDatabase(): Promise<void> {
    if (this.turns.length === 0) this.turns = [...this.payers.values()];
    const asked = this.turns.splice(0, PAYERS_PER_QUERY);
    const rows = await this.sql.query<{ is_entitled: boolean; is_stored: true | null }>(READ, [
      JSON.stringify(asked),
    ]);
    for (const [index, { is_entitled, is_stored }] of rows.entries()) {
      const payer = asked[index]!;
      if (is_stored) payer.isStored = true;
      if (payer.isStored) this.judge(this.bySql, payer, is_entitled);
    }
  }

  /** Asks about any one. */
  async askApi(projector: Pick<AppProcess, 'call'>): Promise<void> {
    const stored = [...this.payers.values()].filter(({ isStored }) => isStored);
    if (stored.length === 0) return;
    const payer = oneOf(stored, Math.random);
    const path = `accounts/${payer.account_id}/entitlements?plan=${PLAN}`;
    const { is_entitled } = await projector.call<{ is_entitled: boolean }>('GET', path);
    this.judge(this.byHttp, payer, is_entitled);
  }

  /** The feed shows a loss that is mended before anyone asks. */
  follow({ subscription_id, account_id, quantities }: Access): void {
    const payer = this.payers.get(subscription_id ?? '');
    if (payer)
      this.judge(this.byFeed, payer, account_id === payer.account_id && PLAN in quantities);
  }

  /** An event that ends the plan may have been sent while the question was on its way. */
  private judge(invariant: Invariant, payer: Payer, hasPlan: boolean): void {
    if (this.payers.has(payer.subscription_id)) invariant.check(hasPlan, payer);
  }
}
