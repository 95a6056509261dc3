import type { Instant } from '#domain/instant';
import type { Sql } from '#infra/database/connection';
import { appendChanges } from '../changes/append-changes.js';

/** Access given by hand. A row of `paddle.grants`. */
export interface GrantRecord {
  grant_id: string;
  account_id: string;
  resource: string | null;
  plan: string;
  quantity: number;
  reason: string;
  starts_at: Instant;
  ends_at: Instant;
}

export const GRANT_COLUMNS =
  'grant_id, account_id, resource, plan, quantity, reason, starts_at, ends_at';

export function announceStart(tx: Sql, grant: GrantRecord): Promise<void> {
  return appendChanges(tx, [{ ...accessOf(grant, true), previous: null }]);
}

export function announceEnds(tx: Sql, grants: readonly GrantRecord[]): Promise<void> {
  return appendChanges(
    tx,
    grants.map((grant) => ({ ...accessOf(grant, false), previous: accessOf(grant, true) })),
  );
}

function accessOf(grant: GrantRecord, is_entitled: boolean): object {
  const { grant_id, account_id, resource, plan, quantity, ends_at } = grant;
  return {
    grant_id,
    account_id,
    resource,
    is_entitled,
    plans: is_entitled ? [plan] : [],
    quantities: is_entitled ? { [plan]: quantity } : {},
    current_period_end: ends_at,
  };
}
