import { setTimeout as delay } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Chores } from '#infra/app/chores';
import { Database } from '#infra/database/database';
import { listen } from '#infra/database/listen';
import { BATCH_SIZE } from './project.js';
import { compactQueue, queueForgottenEvents, queueLateTokens } from './queue-upkeep.js';
import { type Lane, projectNext } from './queue.js';

const POLL_MS = 250;
const UPKEEP_MS = 2000;
/**
 * A batch costs little more than one event, so a rest after each lets the next one fill. The rest
 * grows with the traffic, from a moment for a lone event to its limit in a burst.
 */
const restAfter = (count: number): number => Math.min(10 + 2 * count, 150);

/** Works through the queue for as long as the app runs. A notification only ends a wait early. */
@Injectable()
export class Projector implements OnApplicationBootstrap {
  private readonly batchSize = { live: BATCH_SIZE, background: BATCH_SIZE };
  private hasSwept = false;

  constructor(
    private readonly database: Database,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    // A second worker joins while there is a backlog, and folds while PostgreSQL writes for the first.
    const second = this.chores.repeat('Projection', POLL_MS, () => this.work('live'));
    const live = this.chores.repeat('Projection', POLL_MS, async () => {
      const hasMore = await this.work('live');
      if (hasMore) second.wake();
      return hasMore;
    });
    this.chores.repeat('Background replay', POLL_MS, () => this.work('background'));
    this.chores.repeat('Queue upkeep', UPKEEP_MS, () => this.upkeep());
    this.chores.repeat('Listening for events', 1000, (stopping) =>
      listen(this.database.url, 'paddle_queue', () => live.wake(), stopping),
    );
  }

  private async work(lane: Lane): Promise<boolean> {
    const size = this.batchSize[lane];
    // Should this batch time out because it is too heavy, the next one is smaller.
    this.batchSize[lane] = Math.ceil(size / 2);
    const count = await projectNext(this.database, lane, size);
    this.batchSize[lane] = Math.min(size * 2, BATCH_SIZE);

    if (count > 0 && count < size) await delay(restAfter(count));
    return count === size;
  }

  private async upkeep(): Promise<void> {
    if (!this.hasSwept) await queueForgottenEvents(this.database);
    this.hasSwept = true;
    await queueLateTokens(this.database);
    await compactQueue(this.database);
  }
}
