import { messageOf } from './errors.js';
import type { Log } from './log.js';

/** One round of work. It returns true if more is waiting, and should end soon once `stopping`. */
export type Round = (stopping: AbortSignal) => Promise<boolean | void>;

/** Repeats a round of work on an interval, or sooner when woken. It outlives every error. */
export class Loop {
  private readonly stopping = new AbortController();
  private running?: Promise<void>;
  private isWoken = false;
  private endPause?: () => void;
  private lastFailure?: string;

  constructor(
    private readonly name: string,
    private readonly intervalMs: number,
    private readonly round: Round,
    private readonly log: Log,
  ) {}

  start(): void {
    this.running ??= this.run();
  }

  wake(): void {
    this.isWoken = true;
    this.endPause?.();
  }

  /** Resolves when the round under way has ended. */
  async stop(): Promise<void> {
    this.stopping.abort();
    this.wake();
    await this.running;
  }

  private async run(): Promise<void> {
    while (!this.stopping.signal.aborted) {
      this.isWoken = false;
      const hasMore = await this.attempt();
      if (!hasMore && !this.isWoken) await this.pause();
    }
  }

  /** An outage is logged when it starts and when it ends, not on every round. */
  private async attempt(): Promise<boolean | void> {
    try {
      const hasMore = await this.round(this.stopping.signal);
      if (this.lastFailure) this.log.info(`${this.name} works again`);
      this.lastFailure = undefined;
      return hasMore;
    } catch (error) {
      const reason = messageOf(error);
      if (reason !== this.lastFailure) this.log.warn({ reason }, `${this.name} failed, retrying`);
      this.lastFailure = reason;
      return false;
    }
  }

  private pause(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, this.intervalMs);
      this.endPause = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
