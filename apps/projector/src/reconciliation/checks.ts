import type { Instant } from '#domain/instant';
import type { Sql } from '#infra/database/connection';
import type { Database } from '#infra/database/database';
import { lock } from '#infra/database/locks';

/** A run against Paddle's API that has begun: a row of `paddle.checks`. */
export interface Check {
  position: number;
  kind: 'events' | 'full' | 'import';
  started_at: Instant;
}

export interface Figures {
  events_listed?: number;
  events_missed?: number;
  last_missed_at?: Instant | null;
  subscriptions_listed?: number;
  subscriptions_held?: number;
  repaired?: number;
}

export async function beginCheck(sql: Sql, kind: Check['kind']): Promise<Check> {
  const [check] = await sql.query<Check>(
    'INSERT INTO paddle.checks (kind) VALUES ($1) RETURNING position, kind, started_at',
    [kind],
  );
  return check!;
}

/**
 * Begins the check that is due, if one is and nothing runs. The unfinished row is the lease, so
 * that no lock or transaction has to last as long as the run. A comparison that failed waits an
 * hour, so that one which always fails does not crowd out the checks of events.
 */
export function beginDueCheck(database: Database): Promise<Check | null> {
  return database.transaction(async (tx) => {
    await lock(tx, 'checks');
    await tx.query(`
      UPDATE paddle.checks SET finished_at = alive_at, error = 'Its process stopped halfway.'
      WHERE finished_at IS NULL AND alive_at < now() - interval '1 minute'`);
    const [due] = await tx.query<{ kind: Check['kind'] }>(`
      SELECT CASE WHEN EXISTS (
        SELECT FROM paddle.checks
        WHERE kind = 'full' AND finished_at > now() - interval '1 day'
          AND (error IS NULL OR finished_at > now() - interval '1 hour')
      ) THEN 'events' ELSE 'full' END AS kind
      WHERE NOT EXISTS (
        SELECT FROM paddle.checks
        WHERE finished_at IS NULL
           OR kind <> 'import' AND finished_at > now() - interval '1 minute'
           OR kind <> 'import' AND finished_at > now() - interval '5 minutes' AND error IS NULL)`);
    if (!due) return null;

    await tx.query("DELETE FROM paddle.checks WHERE started_at < now() - interval '90 days'");
    return beginCheck(tx, due.kind);
  });
}

export async function keepAlive(sql: Sql, { position }: Check): Promise<void> {
  await sql.query('UPDATE paddle.checks SET alive_at = now() WHERE position = $1', [position]);
}

export async function endCheck(
  sql: Sql,
  { position }: Check,
  outcome: Figures | { error: string },
): Promise<void> {
  const columns = `error, events_listed, events_missed, last_missed_at, subscriptions_listed,
    subscriptions_held, repaired`;
  await sql.query(
    `UPDATE paddle.checks SET finished_at = now(),
       (${columns}) = (SELECT ${columns} FROM json_populate_record(NULL::paddle.checks, $2))
     WHERE position = $1`,
    [position, JSON.stringify(outcome)],
  );
}
