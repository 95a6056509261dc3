import { isDeepStrictEqual } from 'node:util';
import type { Sql } from '#infra/database/connection';
import type { TrueAccess } from '#simulator/truth';
import type { Account } from './seller.js';

/** What one subscription or purchase gives, and to whom. */
export type Access = Omit<TrueAccess, 'ledger_token'> & Account;

interface Change extends Access {
  position: number;
  previous: Access | null;
}

const PAGE = 2000;

/** A site that knows only what the change feed told it, and never looks back. */
export class Follower {
  readonly known = new Map<string, Access>();
  changes = 0;
  /** Changes whose `previous` was not what it knew: one was skipped, repeated or out of order. */
  breaks = 0;
  private position = 0;

  constructor(
    private readonly sql: Sql,
    private readonly onChange?: (access: Access) => void,
  ) {}

  async catchUp(): Promise<void> {
    while (await this.readPage());
  }

  /** Tells whether there may be more. */
  private async readPage(): Promise<boolean> {
    const page = await this.sql.query<Change>(
      `SELECT * FROM paddle.changes WHERE position > $1 ORDER BY position LIMIT ${PAGE}`,
      [this.position],
    );
    for (const change of page) {
      const key = change.subscription_id ?? `${change.transaction_id} ${change.price_id}`;
      const previous = change.previous && accessIn(change.previous);
      if (!isDeepStrictEqual(this.known.get(key) ?? null, previous)) this.breaks++;
      this.known.set(key, accessIn(change));
      this.onChange?.(change);
      this.position = change.position;
    }
    this.changes += page.length;
    return page.length === PAGE;
  }
}

/** `previous` leaves out the ids that do not apply. */
function accessIn(row: Access): Access {
  const { customer_id, account_id, resource, status, is_entitled, quantities } = row;
  return {
    subscription_id: row.subscription_id ?? null,
    transaction_id: row.transaction_id ?? null,
    price_id: row.price_id ?? null,
    customer_id,
    account_id,
    resource,
    status,
    is_entitled,
    quantities,
  };
}
