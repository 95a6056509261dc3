import { setTimeout as delay } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Database } from '#infra/database/database';
import type { AccountSummary } from './account.js';
import { Lookup } from './lookup.js';
import type { EntitlementsInput } from './site-requests.js';
import type { CustomerAccess, Entitlements } from './site-responses.js';

const ASK_AGAIN_MS = 200;

/** The site's questions, which come with every page view. */
@Injectable()
export class Answers implements OnModuleDestroy {
  readonly customer: Lookup<CustomerAccess | null>;
  readonly account: Lookup<AccountSummary>;
  private readonly access: Lookup<Entitlements>;
  private isStopping = false;

  constructor(database: Database) {
    this.customer = new Lookup(
      database,
      ['id'],
      '(SELECT to_json(c) FROM paddle.customer_access c WHERE customer_id = id)',
    );
    this.account = new Lookup(database, ['id'], 'paddle.account(id)');
    this.access = new Lookup(
      database,
      ['id', 'plan', 'resource'],
      'paddle.access_of(id, plan, resource)',
    );
  }

  /** All who wait ask again on the same beat, and so share a query and hold no connection. */
  async entitlements({ id, plan, resource, wait = 0 }: EntitlementsInput): Promise<Entitlements> {
    const deadline = performance.now() + wait * 1000;
    for (;;) {
      const answer = await this.access.ask(id, plan, resource);
      const left = deadline - performance.now();
      if (answer.is_entitled || left <= 0 || this.isStopping) return answer;
      await delay(Math.min(left, ASK_AGAIN_MS - (performance.now() % ASK_AGAIN_MS)));
    }
  }

  onModuleDestroy(): void {
    this.isStopping = true;
  }
}
