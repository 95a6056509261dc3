import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Chores } from '#infra/app/chores';
import { Database } from '#infra/database/database';
import { announceEnds, GRANT_COLUMNS, type GrantRecord } from './grants.js';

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
      const ended = await tx.query<GrantRecord>(
        `UPDATE paddle.grants SET is_end_announced = true WHERE grant_id = ANY (ARRAY(
           SELECT grant_id FROM paddle.grants WHERE NOT is_end_announced AND ends_at <= now()
           ORDER BY ends_at LIMIT $1 FOR UPDATE SKIP LOCKED))
         RETURNING ${GRANT_COLUMNS}`,
        [BATCH_SIZE],
      );
      await announceEnds(tx, ended);
      return ended.length === BATCH_SIZE;
    });
  }
}
