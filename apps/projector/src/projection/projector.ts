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
/** A batch costs little more than one event, so a short rest lets the next one fill. */
const REST_MS = 15;
/**
 * Large batches while the webhook commits this often mean a burst. Its answers have a deadline, so
 * they get the processor first, and the events that pile up meanwhile share their refolds.
 */
const BURST_BATCH = 25;
const BURST_COMMITS_PER_SECOND = 150;
const BURST_REST_MS = 300;

/** Works through the queue for as long as the app runs. A notification only ends a wait early. */
@Injectable()
export class Projector implements OnApplicationBootstrap {
  private readonly batchSize = { live: BATCH_SIZE, background: BATCH_SIZE };
  private commitsHeard = 0;
  private hasSwept = false;

  constructor(
    private readonly database: Database,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    const { chores, database } = this;
    // With a backlog a second worker joins, and folds while PostgreSQL writes for the first.
    const second = chores.repeat('Projection', UPKEEP_MS, () => this.work('live'));
    const live = chores.repeat('Projection', POLL_MS, async () => {
      const hasMore = await this.work('live');
      if (hasMore) second.wake();
      return hasMore;
    });
    const onCommit = (): void => {
      this.commitsHeard++;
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
    const [heard, startedAt] = [this.commitsHeard, performance.now()];
    const size = this.batchSize[lane];
    // Should this batch time out because it is too heavy, the next one is smaller.
    this.batchSize[lane] = Math.ceil(size / 2);
    const count = await projectNext(this.database, lane, size);
    this.batchSize[lane] = Math.min(size * 2, BATCH_SIZE);
    if (count === 0) return false;

    const seconds = (performance.now() - startedAt) / 1000;
    const isBurst =
      count > BURST_BATCH && this.commitsHeard - heard > BURST_COMMITS_PER_SECOND * seconds;
    if (count === size && !isBurst) return true;
    await delay(isBurst ? BURST_REST_MS : REST_MS);
    return false;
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
