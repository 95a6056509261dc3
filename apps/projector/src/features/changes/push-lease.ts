import type { Sql } from '#infra/database/connection';
import { HORIZON } from '#infra/database/horizon';

/** The sole right to push for a while. It is a row, so that no transaction waits on a receiver. */
interface Lease {
  lease_id: string;
  feed_id: string;
  pushed_position: number;
  failures: number;
  last_error: string | null;
}

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 60_000;

/**
 * Gives nothing while another projector pushes, a retry is not due, or nothing waits.
 * A wait that is longer than any that we set came from a clock that was fast, and is void.
 */
export async function takeLease(sql: Sql, durationMs: number): Promise<Lease | undefined> {
  const [lease] = await sql.query<Lease>(
    `WITH set_up AS (
       INSERT INTO paddle.push_state SELECT WHERE NOT EXISTS (SELECT FROM paddle.push_state)
       ON CONFLICT DO NOTHING
     )
     UPDATE paddle.push_state
     SET lease_id = gen_random_uuid(), free_at = now() + $1 * interval '1 millisecond'
     WHERE (free_at <= now() OR free_at > ${HORIZON} + $2 * interval '1 millisecond')
       AND pushed_position < (SELECT max(position) FROM paddle.changes)
     RETURNING lease_id, feed_id, pushed_position, failures, last_error`,
    [durationMs, Math.max(durationMs, LAST_RETRY_MS)],
  );
  return lease;
}

/** Records how far the holder got. After an error, every projector waits out the same backoff. */
export async function returnLease(
  sql: Sql,
  lease: Lease,
  position: number,
  error: string | null,
): Promise<void> {
  const earlier = position > lease.pushed_position ? 0 : lease.failures;
  const waitMs = error === null ? 0 : Math.min(FIRST_RETRY_MS * 2 ** earlier, LAST_RETRY_MS);
  await sql.query(
    `UPDATE paddle.push_state
     SET pushed_position = $2, last_error = $3, failures = $4, lease_id = NULL,
         free_at = now() + $5 * interval '1 millisecond'
     WHERE lease_id = $1`,
    [lease.lease_id, position, error, error === null ? 0 : earlier + 1, waitMs],
  );
}
