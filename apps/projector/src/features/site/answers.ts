import { setTimeout as delay } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Database } from '#infra/database/database';
import { ID, SITE_ID } from '../../operation/inputs.js';
import type { AccountSummary } from './account.js';
import { Lookup } from './lookup.js';
import type { EntitlementsInput } from './site-requests.js';
import type { CustomerAccess, Entitlements } from './site-responses.js';

export type LookupName = 'entitlements' | 'account' | 'customer';

const ASK_AGAIN_MS = 200;

/** The site's questions, which come with every page view. */
@Injectable()
export class Answers implements OnModuleDestroy {
  readonly lookups: Record<LookupName, Lookup>;
  private isStopping = false;

  constructor(database: Database) {
    this.lookups = {
      entitlements: new Lookup(database, 'answer_entitlements', {
        id: SITE_ID,
        plan: SITE_ID,
        resource: SITE_ID,
      }),
      account: new Lookup(database, 'answer_accounts', { id: SITE_ID }),
      customer: new Lookup(database, 'answer_customers', { id: ID }),
    };
  }

  async customer(id: string): Promise<CustomerAccess> {
    return JSON.parse(await this.lookups.customer.ask({ id })) as CustomerAccess;
  }

  async account(id: string): Promise<AccountSummary> {
    return JSON.parse(await this.lookups.account.ask({ id })) as AccountSummary;
  }

  /** All who wait ask again on the same beat, and so share a query and hold no connection. */
  async entitlements({ wait = 0, ...key }: EntitlementsInput): Promise<Entitlements> {
    const deadline = performance.now() + wait * 1000;
    for (;;) {
      const answer = JSON.parse(await this.lookups.entitlements.ask(key)) as Entitlements;
      const left = deadline - performance.now();
      if (answer.is_entitled || left <= 0 || this.isStopping) return answer;
      await delay(Math.min(left, ASK_AGAIN_MS - (performance.now() % ASK_AGAIN_MS)));
    }
  }

  onModuleDestroy(): void {
    this.isStopping = true;
  }
}
