import type { Instant } from '#domain/instant';
import type { Sql } from '#infra/database/connection';
import { HORIZON } from '#infra/database/horizon';

/** How far an unfinished import got through the transactions. */
export interface Bookmark {
  transaction_id: string;
  /** When the first of its runs began. */
  started_at: Instant;
}

/** What Paddle changed from `changed_since` on must be read again. The hour allows for its clock. */
export async function readBookmark(
  sql: Sql,
): Promise<(Bookmark & { changed_since: Instant }) | undefined> {
  const [bookmark] = await sql.query<Bookmark & { changed_since: Instant }>(
    `SELECT transaction_id, started_at, started_at - interval '1 hour' AS changed_since
     FROM paddle.import_bookmark WHERE started_at <= ${HORIZON}`,
  );
  return bookmark;
}

export async function saveBookmark(sql: Sql, bookmark: Bookmark): Promise<void> {
  await sql.query(
    `INSERT INTO paddle.import_bookmark (transaction_id, started_at) VALUES ($1, $2)
     ON CONFLICT (is_only_row) DO UPDATE SET transaction_id = $1, started_at = $2`,
    [bookmark.transaction_id, bookmark.started_at],
  );
}

export async function removeBookmark(sql: Sql): Promise<void> {
  await sql.query('DELETE FROM paddle.import_bookmark');
}
