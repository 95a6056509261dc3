import type { GrantRecord } from '#projector';
import { printTable } from './output.js';

export function nameOf(
  account: { account_id: string | null; resource: string | null } | null,
): string {
  if (!account?.account_id) return '(none)';
  return account.resource ? `${account.account_id} (${account.resource})` : account.account_id;
}

export function printGrants(grants: readonly GrantRecord[]): void {
  printTable(
    ['GRANT', 'ACCOUNT', 'PLAN', 'QUANTITY', 'ENDS', 'REASON'],
    grants.map((grant) => [
      grant.grant_id,
      nameOf(grant),
      grant.plan,
      grant.quantity,
      grant.ends_at,
      grant.reason,
    ]),
  );
}
