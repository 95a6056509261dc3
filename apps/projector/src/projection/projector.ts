import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Chores } from '#infra/app/chores';
import { Database } from '#infra/database/database';
import { listen } from '#infra/database/listen';
import { Pace } from './pace.js';
import { BATCH_SIZE } from './project.js';
import { compactQueue, queueForgottenEvents, queueLateTokens } from './queue-upkeep.js';
import { type Lane, projectNext } from './queue.js';

const POLL_MS = 250;
const UPKEEP_MS = 2000;
const SECOND_WORKER_POLL_MS = 60_000;

/** Works through the queue for as long as the app runs. A notification only ends a wait early. */
@Injectable()
export class Projector implements OnApplicationBootstrap {
  private readonly batchSize = { live: BATCH_SIZE, background: BATCH_SIZE };
  private readonly pace = new Pace();
  private hasSwept = false;

  constructor(
    private readonly database: Database,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    const { chores, database } = this;
    // With a backlog a second worker joins, and folds while PostgreSQL writes for the first.
    const second = chores.repeat('Projection', SECOND_WORKER_POLL_MS, () => this.work('live'));
    const live = chores.repeat('Projection', POLL_MS, async () => {
      const hasMore = await this.work('live');
      if (hasMore) second.wake();
      return hasMore;
    });
    const onCommit = (): void => {
      this.pace.hearCommit();
      live.wake();
    };
    chores.repeat('Listening for events', 1000, (stopping) =>
      listen(database.url, 'paddle_queue', onCommit, stopping),
    );
    chores.repeat('Background replay', POLL_MS, () => this.work('background'));
    chores.repeat('Queue upkeep', UPKEEP_MS, () => this.upkeep());
    chores.repeat('Looking for forgotten events', UPKEEP_MS, () => this.sweep());
  }

  private async work(lane: Lane): Promise<boolean> {
    const size = this.batchSize[lane];
    // Should this batch time out because it is too heavy, the next one is smaller.
    this.batchSize[lane] = Math.ceil(size / 2);
    const batch = async (): Promise<number> => {
      const count = await projectNext(this.database, lane, size);
      this.batchSize[lane] = Math.min(size * 2, BATCH_SIZE);
      return count;
    };
    return lane === 'live' ? this.pace.run(size, batch) : (await batch()) === size;
  }

  private async sweep(): Promise<void> {
    if (!this.hasSwept) await queueForgottenEvents(this.database);
    this.hasSwept = true;
  }

  private async upkeep(): Promise<void> {
    await queueLateTokens(this.database);
    await compactQueue(this.database);
  }
}
