import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Raw } from 'typeorm';
import { Chores } from '#infra/app/chores';
import { Database } from '#infra/database/database';
import { endGrants } from './end-grants.js';

const POLL_MS = 1000;
const BATCH_SIZE = 500;

/** The views end a grant by the clock, whether or not this runs. This only tells the feed. */
@Injectable()
export class GrantExpiry implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.repeat('Announcing ended grants', POLL_MS, () => this.announce());
  }

  private announce(): Promise<boolean> {
    return this.database.transaction(async (tx) => {
      const where = {
        is_end_announced: Raw((column) => `NOT ${column}`),
        ends_at: Raw((column) => `${column} <= now()`),
      };
      const lock = { mode: 'pessimistic_write', onLocked: 'skip_locked' } as const;
      const ended = await endGrants(tx, { where, lock, take: BATCH_SIZE }, 'as planned');
      return ended.length === BATCH_SIZE;
    });
  }
}
