import { QueryFailedError } from 'typeorm';
import type { Environment } from '#domain/log/envelope';
import { messageOf, UserError } from '../errors.js';
import type { Sql } from './connection.js';
import type { Database } from './database.js';
import { classify, DatabaseUnavailable } from './faults.js';
import { migrate } from './migrate.js';
import { WRITE_FAULTS, writeFaultOf } from './write-fault.js';

/** A wrong password or database name, which waiting will not mend. */
const REJECTED = /^(28|3D)/;

/**
 * Connects, migrates, and checks that the log belongs to `environment`, if one is given.
 * Returns the migrations that it ran. Throws `DatabaseUnavailable` if it is worth trying again.
 */
export async function openDatabase(
  database: Database,
  environment: Environment | null,
): Promise<string[]> {
  const { dataSource } = database;
  try {
    if (!dataSource.isInitialized) await dataSource.initialize();
    const migrations = await migrate(dataSource);
    if (environment) await assertEnvironment(dataSource, environment);
    database.isOpen = true;
    return migrations;
  } catch (error) {
    if (error instanceof UserError) throw error;
    const fault = classify(error instanceof QueryFailedError ? error.driverError : error);
    const writeFault = writeFaultOf(fault);
    if (writeFault) {
      throw new DatabaseUnavailable(`${messageOf(error)}. ${WRITE_FAULTS[writeFault]}`);
    }
    if (fault instanceof DatabaseUnavailable && !REJECTED.test(fault.code ?? '')) throw fault;
    throw new UserError(
      `${fault.message}. Check DATABASE_URL, and run "paddle-ledger migrate" as the schema's owner.`,
    );
  }
}

/** The environment that the log belongs to, or null while it is empty. */
export async function readEnvironment(sql: Sql): Promise<Environment | null> {
  const [row] = await sql.query<{ environment: Environment }>(
    'SELECT environment FROM paddle.installation',
  );
  return row?.environment ?? null;
}

async function assertEnvironment(sql: Sql, expected: Environment): Promise<void> {
  const actual = await readEnvironment(sql);
  if (actual === null || actual === expected) return;
  throw new UserError(
    `PADDLE_ENVIRONMENT is ${expected}, but this database holds ${actual} events. ` +
      `Use another database for ${expected}. If these really are ${expected} events under the ` +
      `wrong label, run "paddle-ledger relabel ${expected}".`,
  );
}
