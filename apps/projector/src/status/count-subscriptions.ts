import { type Status, STATUSES } from '#domain/subscription';
import type { Sql } from '#infra/database/connection';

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
