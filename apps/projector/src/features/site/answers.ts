import { setTimeout as delay } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Database } from '#infra/database/database';
import { ID, SITE_ID } from '../../operation/inputs.js';
import type { AccountSummary } from './account.js';
import { Lookup } from './lookup.js';
import type { EntitlementsInput } from './site-requests.js';
import type { CustomerAccess, Entitlements } from './site-responses.js';

const ASK_AGAIN_MS = 200;

/** The site's questions, which come with every page view. */
@Injectable()
export class Answers implements OnModuleDestroy {
  /** By route. */
  readonly lookups: Record<
    'accounts/:id/entitlements' | 'accounts/:id' | 'customers/:id/access',
    Lookup
  >;
  private isStopping = false;

  constructor(database: Database) {
    const lookup = (name: string, parameters: Record<string, RegExp>): Lookup =>
      new Lookup(database, name, new Map(Object.entries(parameters)));
    this.lookups = {
      'accounts/:id/entitlements': lookup('access_of', {
        id: SITE_ID,
        plan: SITE_ID,
        resource: SITE_ID,
      }),
      'accounts/:id': lookup('account', { id: SITE_ID }),
      'customers/:id/access': lookup('access_of_customer', { id: ID }),
    };
  }

  async customer(id: string): Promise<CustomerAccess> {
    return JSON.parse(await this.lookups['customers/:id/access'].ask({ id })) as CustomerAccess;
  }

  async account(id: string): Promise<AccountSummary> {
    return JSON.parse(await this.lookups['accounts/:id'].ask({ id })) as AccountSummary;
  }

  /** All who wait ask again on the same beat, and so share a query and hold no connection. */
  async entitlements({ wait = 0, ...key }: EntitlementsInput): Promise<Entitlements> {
    const deadline = performance.now() + wait * 1000;
    for (;;) {
      const answer = JSON.parse(
        await this.lookups['accounts/:id/entitlements'].ask(key),
      ) as Entitlements;
      const left = deadline - performance.now();
      if (answer.is_entitled || left <= 0 || this.isStopping) return answer;
      await delay(Math.min(left, ASK_AGAIN_MS - (performance.now() % ASK_AGAIN_MS)));
    }
  }

  onModuleDestroy(): void {
    this.isStopping = true;
  }
}
