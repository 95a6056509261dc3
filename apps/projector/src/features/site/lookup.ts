import type { Database } from '#infra/database/database';
import { DatabaseUnavailable } from '#infra/database/faults';

/** The arguments of one call, by name. */
export type Key = Record<string, unknown>;

interface Question {
  key: Key;
  resolve(json: string): void;
  reject(error: unknown): void;
}

/** With two, PostgreSQL works on one batch while we answer the other. */
const MAX_IN_FLIGHT = 2;

const MAX_BATCH = 500;
/** Every later question waits behind a connection that has died in silence. */
const TIMEOUT_MS = 10_000;

/**
 * Calls to one SQL function, many to a query: those that arrive together share the next one.
 * None joins a query that has been sent, so no answer is older than its question.
 */
export class Lookup {
  private readonly waiting: Question[] = [];
  private readonly patterns: ReadonlyMap<string, RegExp>;
  private readonly text: string;
  private inFlight = 0;

  /** `parameters` are the function's, in its order, each with the pattern of a sound value. */
  constructor(
    private readonly database: Database,
    name: string,
    parameters: Record<string, RegExp>,
  ) {
    this.patterns = new Map(Object.entries(parameters));
    const arrays = Object.keys(parameters).map((_, index) => `$${index + 1}`);
    this.text = `SELECT paddle.${name}(${arrays.join()}) AS json`;
  }

  accepts(key: Key): boolean {
    return Object.entries(key).every(
      ([name, value]) =>
        value === undefined || (typeof value === 'string' && this.patterns.get(name)?.test(value)),
    );
  }

  ask(key: Key): Promise<string> {
    return new Promise((resolve, reject) => {
      if (this.waiting.push({ key, resolve, reject }) === 1) setImmediate(() => void this.drain());
    });
  }

  private async drain(): Promise<void> {
    if (this.inFlight === MAX_IN_FLIGHT) return;
    this.inFlight++;
    while (this.waiting.length > 0) await this.answer(this.waiting.splice(0, MAX_BATCH));
    this.inFlight--;
  }

  private async answer(batch: readonly Question[]): Promise<void> {
    try {
      const columns = [...this.patterns.keys()].map((name) => batch.map(({ key }) => key[name]));
      const rows = await this.database.withConnection(
        (connection) => connection.query<{ json: string }>(this.text, columns),
        { timeoutMs: TIMEOUT_MS },
      );
      rows.forEach(({ json }, index) => batch[index]!.resolve(json));
    } catch (error) {
      // One account's row that was spoilt by hand must not fail its neighbours.
      if (batch.length > 1 && !(error instanceof DatabaseUnavailable)) {
        for (const question of batch) await this.answer([question]);
      } else for (const question of batch) question.reject(error);
    }
  }
}
