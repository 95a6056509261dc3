import type { Database } from '#infra/database/database';
import { DatabaseUnavailable } from '#infra/database/faults';

type Key = readonly (string | undefined)[];

interface Question<Answer> {
  key: Key;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
}

/** With two, PostgreSQL works on one batch while we answer the other. */
const MAX_IN_FLIGHT = 2;
const MAX_BATCH = 500;
/** Every later question waits behind a connection that has died in silence. */
const TIMEOUT_MS = 10_000;

/**
 * One kind of question, many to a query: those that arrive together share the next one.
 * None joins a query that has been sent, so no answer is older than its question.
 */
export class Lookup<Answer> {
  private readonly waiting: Question<Answer>[] = [];
  private readonly text: string;
  private inFlight = 0;

  /** `expression` gives one answer as JSON, from the text columns `names`. */
  constructor(
    private readonly database: Database,
    private readonly names: readonly string[],
    expression: string,
  ) {
    const arrays = names.map((_, index) => `$${index + 1}::text[]`);
    this.text = `SELECT ${expression} AS answer FROM unnest(${arrays.join()}) AS asked (${names.join()})`;
  }

  ask(...key: Key): Promise<Answer> {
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

  private async answer(batch: readonly Question<Answer>[]): Promise<void> {
    try {
      const columns = this.names.map((_, index) => batch.map(({ key }) => key[index]));
      const rows = await this.database.withConnection(
        (connection) => connection.query<{ answer: Answer }>(this.text, columns),
        { timeoutMs: TIMEOUT_MS },
      );
      rows.forEach(({ answer }, index) => batch[index]!.resolve(answer));
    } catch (error) {
      // A key that the database refuses must not fail its neighbours.
      if (batch.length > 1 && !(error instanceof DatabaseUnavailable)) {
        for (const question of batch) await this.answer([question]);
      } else for (const question of batch) question.reject(error);
    }
  }
}
