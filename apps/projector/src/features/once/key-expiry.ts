import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Raw } from 'typeorm';
import { Chores } from '#infra/app/chores';
import { Database } from '#infra/database/database';
import { IdempotencyKey } from './idempotency-key.entity.js';

const POLL_MS = 600_000;

/** Forgets each key after a week. */
@Injectable()
export class KeyExpiry implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.repeat('Forgetting old idempotency keys', POLL_MS, async () => {
      const claimed_at = Raw((column) => `${column} < now() - interval '7 days'`);
      await this.database.with(IdempotencyKey, (keys) => keys.delete({ claimed_at }));
      return false;
    });
  }
}
