import pg from 'pg';
import { DataSource } from 'typeorm';
import { parseInstant } from '#domain/instant';
import { MIGRATIONS } from '#migrations';
import { Connection, type Sql } from './connection.js';
import { DatabaseUnavailable } from './faults.js';

export interface Limits {
  /** After this long the connection counts as dead. A minute by default. */
  timeoutMs?: number;
}

export interface TransactionOptions extends Limits {
  /** Reads one snapshot, and writes nothing. */
  isReadOnly?: boolean;
  /** Finds every row by its key, so stale statistics must not tempt the planner into a scan. */
  isByKey?: boolean;
}

const CONNECT_TIMEOUT_MS = 3000;

/** Timestamps come back as `Instant`s, which keep the microsecond, and bigints as numbers. */
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.TIMESTAMPTZ, (text: string) => parseInstant(text) ?? text);
types.setTypeParser(pg.types.builtins.INT8, Number);

/**
 * The pool. It keeps no session state that PgBouncer would lose, and trusts none of the defaults
 * of a database that may be the site's own.
 */
export class Database implements Sql {
  readonly dataSource: DataSource;
  /** Set by `openDatabase`. Until then the schema may be missing, and every query is refused. */
  isOpen = false;

  constructor(
    readonly url: string,
    poolSize = 10,
  ) {
    this.dataSource = new DataSource({
      type: 'postgres',
      driver: pg,
      url,
      schema: 'paddle',
      migrations: MIGRATIONS,
      applicationName: 'paddle-ledger',
      installExtensions: false,
      poolSize,
      connectTimeoutMS: CONNECT_TIMEOUT_MS,
      extra: { types, keepAlive: true, keepAliveInitialDelayMillis: 10_000, onConnect },
    });
  }

  query<Row extends object = object>(text: string, values?: unknown[]): Promise<Row[]> {
    return this.withConnection((connection) => connection.query<Row>(text, values));
  }

  transaction<T>(
    work: (tx: Connection) => Promise<T>,
    options: TransactionOptions = {},
  ): Promise<T> {
    return this.withConnection(async (tx) => {
      try {
        await tx.query(begin(options));
        const result = await work(tx);
        await tx.query('COMMIT');
        return result;
      } catch (error) {
        if (!tx.isBroken) await tx.query('ROLLBACK').catch(() => (tx.isBroken = true));
        throw error;
      }
    }, options);
  }

  async withConnection<T>(
    work: (connection: Connection) => Promise<T>,
    { timeoutMs = 60_000 }: Limits = {},
  ): Promise<T> {
    if (!this.isOpen) throw new DatabaseUnavailable('not connected yet');
    const runner = this.dataSource.createQueryRunner();
    const client = (await runner.connect().catch((error: unknown) => {
      throw new DatabaseUnavailable(error);
    })) as pg.Client;

    const connection = new Connection(client);
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise<never>((_, reject) => {
      timer = setTimeout(() => {
        connection.abandon();
        reject(new DatabaseUnavailable(`no answer in ${timeoutMs} ms`));
      }, timeoutMs);
    });
    try {
      return await Promise.race([work(connection), timeout]);
    } finally {
      clearTimeout(timer);
      if (connection.isBroken) void client.end();
      await runner.release();
    }
  }

  async close(): Promise<void> {
    this.isOpen = false;
    if (this.dataSource.isInitialized) await this.dataSource.destroy();
  }
}

/** PgBouncer tracks these two settings for each client. */
function onConnect(client: pg.Client): Promise<unknown> {
  const text = "SET TimeZone = 'UTC'; SET DateStyle = 'ISO'";
  return client.query({ text, query_timeout: CONNECT_TIMEOUT_MS } as pg.QueryConfig);
}

/** The idle timeout frees the locks of a process that vanished without closing its socket. */
function begin({ isReadOnly, isByKey, timeoutMs = 60_000 }: TransactionOptions): string {
  return `
    BEGIN ISOLATION LEVEL ${isReadOnly ? 'REPEATABLE READ READ ONLY' : 'READ COMMITTED'};
    SET LOCAL jit = off;
    ${isByKey ? 'SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off;' : ''}
    SET LOCAL idle_in_transaction_session_timeout = ${timeoutMs};
    SELECT set_config('synchronous_commit', 'on', true)
    WHERE current_setting('synchronous_commit') NOT IN ('on', 'remote_apply')`;
}
