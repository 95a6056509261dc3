import { type Status, STATUSES } from '#domain/subscription/subscription';
import type { Sql } from '#infra/database/connection';
import { Field, Is } from '../../operation/shapes.js';

class StatusCount {
  @Field(Is.oneOf(STATUSES)) status!: Status;
  @Field(Is.whole) count!: number;
}

class PlanCount {
  @Field(Is.text) plan!: string;
  @Field(Is.whole) count!: number;
}

export class SubscriptionCounts {
  /** Every status, even one that no subscription has. */
  @Field(Is.listOf(Is.a(StatusCount))) by_status!: StatusCount[];
  /** The entitled subscriptions that have or hold each plan, the most common first. */
  @Field(Is.listOf(Is.a(PlanCount))) by_plan!: PlanCount[];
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
