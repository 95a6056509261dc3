import pg from 'pg';
import { classify, Contended, DatabaseUnavailable } from './faults.js';

/** Whatever runs SQL: the database itself, or one transaction of it. */
export interface Sql {
  query<Row extends object = object>(text: string, values?: unknown[]): Promise<Row[]>;
}

/** pg speaks the cancel protocol, but its types leave that part out. */
interface CancelKey {
  processID: number;
  secretKey: number;
}
interface CancelChannel extends pg.Connection {
  connect(portOrPath: number | string, host?: string): void;
  cancel(processID: number, secretKey: number): void;
}

/** One connection, on loan from the pool. */
export class Connection implements Sql {
  /** True once it must not go back to the pool. */
  isBroken = false;

  constructor(readonly client: pg.Client) {}

  async query<Row extends object = object>(text: string, values?: unknown[]): Promise<Row[]> {
    try {
      return (await this.client.query<Row>(text, values)).rows;
    } catch (error) {
      throw this.fault(error);
    }
  }

  /** Hands over rows as they arrive, so that no more than one is in memory. */
  each<Row extends object>(
    text: string,
    values: unknown[],
    take: (row: Row) => void,
  ): Promise<void> {
    return new Promise((resolve, reject) => {
      const query = new pg.Query<Row>(text, values);
      query.on('row', (row: Row) => {
        try {
          take(row);
        } catch (error) {
          reject(error instanceof Error ? error : new Error(String(error)));
        }
      });
      query.on('error', (error) => reject(this.fault(error)));
      query.on('end', () => resolve());
      this.client.query(query);
    });
  }

  /**
   * Gives up on a connection that does not answer. A backend that waits for a standby would not
   * notice a closed socket, and each retry would strand another, so it is told to stop.
   */
  abandon(): void {
    this.isBroken = true;
    const { host, port, processID, secretKey } = this.client as pg.Client & CancelKey;
    const channel = new pg.Connection() as CancelChannel;
    channel.on('connect', () => channel.cancel(processID, secretKey));
    channel.on('error', () => undefined);
    if (host.startsWith('/')) channel.connect(`${host}/.s.PGSQL.${port}`);
    else channel.connect(port, host);
    setTimeout(() => channel.stream.destroy(), 1000).unref();
  }

  private fault(error: unknown): Error {
    const fault = classify(error);
    // After a failover the old server may still answer, read-only, so only a new connection helps.
    if (fault instanceof DatabaseUnavailable && !(fault instanceof Contended)) this.isBroken = true;
    return fault;
  }
}
