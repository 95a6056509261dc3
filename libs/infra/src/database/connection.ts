import pg from 'pg';
import { QueryFailedError, type QueryRunner, type Repository } from 'typeorm';
import { cancel } from './cancel.js';
import { classify, DatabaseUnavailable, isOutage } from './faults.js';

/** Whatever runs SQL: the database itself, or one transaction of it. */
export interface Sql {
  query<Row extends object = object>(text: string, values?: unknown[]): Promise<Row[]>;
}

/** The same, with TypeORM's entities too. */
export interface Store extends Sql {
  with<Entity extends object, T>(
    entity: new () => Entity,
    work: (repository: Repository<Entity>) => Promise<T>,
  ): Promise<T>;
}

/** One connection, on loan from the pool. */
export class Connection implements Store {
  /** True once it must not go back to the pool. */
  isBroken = false;
  private abandoning?: Promise<void>;

  constructor(
    readonly client: pg.Client,
    private readonly runner: QueryRunner,
  ) {
    // Tells TypeORM that a transaction is open. Otherwise it would commit one inside ours.
    Object.assign(runner, { isTransactionActive: true });
  }

  async with<Entity extends object, T>(
    entity: new () => Entity,
    work: (repository: Repository<Entity>) => Promise<T>,
  ): Promise<T> {
    try {
      return await work(this.runner.manager.getRepository(entity));
    } catch (error) {
      throw error instanceof QueryFailedError ? this.fault(error.driverError) : error;
    }
  }

  async query<Row extends object = object>(text: string, values?: unknown[]): Promise<Row[]> {
    if (this.abandoning) throw new DatabaseUnavailable('the connection was given up');

    // A cancelled wait for a synchronous standby commits locally and says so in a mere warning.
    let unreplicated: string | undefined;
    const onNotice = ({ routine, message }: { routine?: string; message?: string }): void => {
      if (routine === 'SyncRepWaitForLSN') unreplicated = message;
    };
    this.client.on('notice', onNotice);
    try {
      const { rows } = await this.client.query<Row>(text, values);
      if (unreplicated) throw new Error(unreplicated);
      return rows;
    } catch (error) {
      throw this.fault(error);
    } finally {
      this.client.off('notice', onNotice);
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
   * notice a closed socket, and each retry would strand another, so it is told to stop. The socket
   * closes only then, as PgBouncer passes on no cancel for a client that has left.
   */
  abandon(): Promise<void> {
    this.isBroken = true;
    return (this.abandoning ??= cancel(this.client).then(() => void this.client.end()));
  }

  private fault(error: unknown): Error {
    const fault = classify(error);
    // After a failover the old server may still answer, read-only, so only a new connection helps.
    if (isOutage(fault)) this.isBroken = true;
    return fault;
  }
}
