import { isDeepStrictEqual } from 'node:util';
import type { Sql } from '#infra/database/connection';

export interface Standing {
  status: string;
  is_entitled: boolean;
  plans: string[];
}

interface Change extends Standing {
  position: number;
  subscription_id: string;
  previous: Standing | null;
}

const PAGE = 2000;

/** A site that knows only what the change feed told it, and never looks back. */
export class Follower {
  readonly standings = new Map<string, Standing>();
  changes = 0;
  /** Changes whose `previous` was not what it knew: one was skipped, repeated or out of order. */
  breaks = 0;
  private position = 0;

  constructor(private readonly sql: Sql) {}

  /** Reads one page, and tells whether there may be more. */
  async read(): Promise<boolean> {
    const page = await this.sql.query<Change>(
      `SELECT position, subscription_id, status, is_entitled, plans, previous
       FROM paddle.changes WHERE position > $1 ORDER BY position LIMIT ${PAGE}`,
      [this.position],
    );
    for (const { position, subscription_id, previous, ...standing } of page) {
      const known = this.standings.get(subscription_id) ?? null;
      if (!isDeepStrictEqual(known, previous && standingOf(previous))) this.breaks++;
      this.standings.set(subscription_id, standing);
      this.position = position;
    }
    this.changes += page.length;
    return page.length === PAGE;
  }
}

function standingOf({ status, is_entitled, plans }: Standing): Standing {
  return { status, is_entitled, plans };
}
