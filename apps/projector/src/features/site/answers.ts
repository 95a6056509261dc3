import { setTimeout as delay } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Database } from '#infra/database/database';
import { ID, SITE_ID } from '../../operation/inputs.js';
import { type Key, Lookup } from './lookup.js';
import type { EntitlementsInput } from './site-requests.js';
import type { Entitlements } from './site-responses.js';

export type Topic = 'entitlements' | 'account' | 'customer';

const ASK_AGAIN_MS = 200;

/** The site's questions, which come with every page view. */
@Injectable()
export class Answers implements OnModuleDestroy {
  private readonly lookups: Record<Topic, Lookup[]>;
  private isStopping = false;

  constructor(database: Database) {
    const [id, plan, resource] = [SITE_ID, SITE_ID, SITE_ID];
    this.lookups = {
      // One resource of an account is found by another index than all of them.
      entitlements: [
        new Lookup(database, 'answer_entitlements', { id, plan }),
        new Lookup(database, 'answer_resources', { id, plan, resource }),
      ],
      account: [new Lookup(database, 'answer_accounts', { id })],
      customer: [new Lookup(database, 'answer_customers', { id: ID })],
    };
  }

  /** Undefined if the key has a field or a value that the topic does not take. */
  lookupFor(topic: Topic, key: Key): Lookup | undefined {
    return this.lookups[topic].find((lookup) => lookup.accepts(key));
  }

  /** For a key that has been validated. */
  async ask<Answer>(topic: Topic, key: Key): Promise<Answer> {
    return JSON.parse(await this.lookupFor(topic, key)!.ask(key)) as Answer;
  }

  /** All who wait ask again on the same beat, and so share a query and hold no connection. */
  async entitlements({ wait = 0, ...key }: EntitlementsInput): Promise<Entitlements> {
    const deadline = performance.now() + wait * 1000;
    for (;;) {
      const answer = await this.ask<Entitlements>('entitlements', key);
      const left = deadline - performance.now();
      if (answer.is_entitled || left <= 0 || this.isStopping) return answer;
      await delay(Math.min(left, ASK_AGAIN_MS - (performance.now() % ASK_AGAIN_MS)));
    }
  }

  onModuleDestroy(): void {
    this.isStopping = true;
  }
}
