import { setTimeout as delay } from 'node:timers/promises';

/** A batch costs little more than one event, so a short rest lets the next one fill. */
const REST_MS = 15;
/** A burst begins with this many events in one batch, and lasts while every rest hears commits. */
const BURST_EVENTS = 10;
const MAX_BURST_REST_MS = 500;
/** A projector that has been behind for this long stops giving way. */
const MAX_BEHIND_MS = 10_000;

/**
 * When the projector rests. In a burst the webhook gets the processor first, since its answers
 * have a deadline, and the events that pile up meanwhile share their refolds.
 */
export class Pace {
  private commitsHeard = 0;
  private caughtUpAt = 0;

  hearCommit(): void {
    this.commitsHeard++;
  }

  /** Runs one batch of at most `size`, and rests if it should. Tells whether to hurry on. */
  async run(size: number, batch: () => Promise<number>): Promise<boolean> {
    const heard = this.commitsHeard;
    const count = await batch();
    if (count < size) {
      this.caughtUpAt = performance.now();
      if (count > 0) await this.rest(count > BURST_EVENTS ? MAX_BURST_REST_MS : 0);
      return false;
    }
    const isOverdue = performance.now() - this.caughtUpAt > MAX_BEHIND_MS;
    return isOverdue || this.commitsHeard === heard || !(await this.rest(MAX_BURST_REST_MS));
  }

  /** Tells whether a burst was still going on when the time was up. */
  private async rest(atMostMs: number): Promise<boolean> {
    const endsAt = performance.now() + atMostMs;
    do {
      const heard = this.commitsHeard;
      await delay(REST_MS);
      if (this.commitsHeard - heard < 2) return false;
    } while (performance.now() < endsAt);
    return true;
  }
}
