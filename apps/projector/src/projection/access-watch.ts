import { type Access, type AccessShift, shiftOf } from '#domain/access';
import type { Sql } from '#infra/database/connection';
import { inBatches } from './entity-batches.js';

/**
 * Tells whose access a run changed. It reads the table before and after, because a running
 * projector may be the one that applies what the run appended.
 */
export class AccessWatch {
  private readonly before = new Map<string, Access | null>();

  constructor(private readonly sql: Sql) {}

  /** Call it before anything is appended for these entities. */
  async watch(entityIds: readonly string[]): Promise<void> {
    const unseen = entityIds.filter((id) => !this.before.has(id));
    const rows = await this.read(unseen);
    for (const id of unseen) this.before.set(id, rows.get(id) ?? null);
  }

  async shifts(): Promise<AccessShift[]> {
    const shifts: AccessShift[] = [];
    for (const batch of inBatches([...this.before])) {
      const rows = await this.read(batch.map(([id]) => id));
      shifts.push(
        ...batch.flatMap(([id, before]) => shiftOf({ before, after: rows.get(id) ?? null }) ?? []),
      );
    }
    return shifts;
  }

  private async read(ids: readonly string[]): Promise<Map<string, Access>> {
    const rows = await this.sql.query<Access>(
      `SELECT subscription_id, customer_id, account_id, resource, status, is_entitled, quantities
       FROM paddle.subscriptions WHERE subscription_id = ANY ($1)`,
      [ids],
    );
    return new Map(rows.map((row) => [row.subscription_id, row]));
  }
}
