import { type IQueryHandler, Query, QueryHandler } from '@nestjs/cqrs';
import type { Refusal } from '#domain/delivery';
import type { Instant } from '#domain/instant';
import type { EventState } from '#domain/outcome';
import type { Sql } from '#infra/database/connection';
import { Database } from '#infra/database/database';
import { Settings } from '#infra/settings';
import type { AttentionKind } from '../attention/list-attention.query.js';

export const VERDICTS = ['ok', 'attention', 'unverified'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** The one row of `paddle.status`. */
export interface LedgerStatus {
  verdict: Verdict;
  /** Why the verdict is not `ok`, in sentences. */
  reasons: string[];
  /** Whether a check against Paddle passed in the last hour, whatever the verdict. */
  is_verified: boolean;
  as_of: Instant;
  events_received: number;
  events: Record<EventState, number>;
  /** Work that waits for a projector: new events, and replays. */
  queued: number;
  oldest_pending_at: Instant | null;
  last_accepted_at: Instant | null;
  /** Of the last 24 hours. */
  refusals: Partial<Record<Refusal, number>>;
  attention: Partial<Record<AttentionKind, number>>;
  /** Null where push is not set up. */
  push_backlog: number | null;
  oldest_unpushed_at: Instant | null;
  push_error: string | null;
  /** The last check that passed, and what it found. */
  last_check_at: Instant | null;
  events_listed: number | null;
  events_missed: number | null;
  /** When the newest event that any check found missing occurred. */
  last_missed_at: Instant | null;
  /** The last comparison of every subscription that passed, and what it found. */
  last_comparison_at: Instant | null;
  subscriptions_listed: number | null;
  subscriptions_held: number | null;
  subscriptions_repaired: number | null;
  /** Why the last check to end failed, or else the last comparison, if either did. */
  check_error: string | null;
}

/** The morning check: one verdict, and the figures behind it. */
export class ShowStatus extends Query<LedgerStatus> {}

const NO_KEY = 'PADDLE_API_KEY is not set. A check against Paddle needs a read-only key.';

@QueryHandler(ShowStatus)
export class ShowStatusHandler implements IQueryHandler<ShowStatus> {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  async execute(): Promise<LedgerStatus> {
    const status = await this.database.transaction(readStatus);
    // The one reason that the database cannot know.
    if (!status.is_verified && !this.settings.PADDLE_API_KEY) status.reasons.push(NO_KEY);
    return status;
  }
}

/** Needs READ COMMITTED: from an earlier snapshot, a queue that was just compacted looks empty. */
export async function readStatus(sql: Sql): Promise<LedgerStatus> {
  const [status] = await sql.query<LedgerStatus>('SELECT * FROM paddle.status');
  return status as LedgerStatus;
}
