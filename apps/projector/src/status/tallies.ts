import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { type Status, STATUSES } from '#domain/subscription';
import { Chores } from '#infra/app/chores';
import type { Sql } from '#infra/database/connection';
import { Database } from '#infra/database/database';

export interface SubscriptionCounts {
  /** Every status, even one that no subscription has. */
  by_status: { status: Status; count: number }[];
  /** The entitled subscriptions that have or hold each plan, the most common first. */
  by_plan: { plan: string; count: number }[];
}

export async function countSubscriptions(sql: Sql): Promise<SubscriptionCounts> {
  const totals = await sql.query<{ kind: string; label: string; count: number }>(
    'SELECT * FROM paddle.totals ORDER BY count DESC, label',
  );
  return {
    by_status: STATUSES.map((status) => ({
      status,
      count: totals.find(({ kind, label }) => kind === 'status' && label === status)?.count ?? 0,
    })),
    by_plan: totals
      .filter(({ kind }) => kind === 'plan')
      .map(({ label, count }) => ({ plan: label, count })),
  };
}

/** Replaces the differences that writers appended with their sums. With none, it writes nothing. */
export async function rollUpTallies(database: Database): Promise<void> {
  await database.transaction((tx) =>
    tx.query(`
      WITH taken AS (
        DELETE FROM paddle.tallies WHERE ctid = ANY (ARRAY(
          SELECT ctid FROM paddle.tallies
          WHERE (kind, label) IN (
            SELECT kind, label FROM paddle.tallies GROUP BY kind, label HAVING count(*) > 1)
          FOR UPDATE SKIP LOCKED))
        RETURNING *
      )
      INSERT INTO paddle.tallies
      SELECT kind, label, sum(count) FROM taken GROUP BY kind, label HAVING sum(count) <> 0`),
  );
}

const ROLL_UP_MS = 10_000;

@Injectable()
export class TallyUpkeep implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.repeat('Rolling up tallies', ROLL_UP_MS, () => rollUpTallies(this.database));
  }
}
