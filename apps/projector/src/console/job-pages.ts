import type { AccessDiff } from '#domain/access/access-diff';
import type { Sql } from '#infra/database/connection';
import { inBatches } from '../engine/entity-batches.js';

/** Diffs are stored in pages of this size, so it cannot change with the page size of lists. */
export const DIFFS_PER_PAGE = 50;
export const PAGES_PER_STATEMENT = 100;

/** Stores who gains and who loses by a job. A second try fills in what the first left. */
export async function storePages(
  sql: Sql,
  jobId: string,
  diffs: readonly AccessDiff[],
): Promise<void> {
  const batches = inBatches(inBatches(diffs, DIFFS_PER_PAGE), PAGES_PER_STATEMENT);
  for (const [index, pages] of batches.entries()) {
    await sql.query(
      `INSERT INTO paddle.console_job_pages
       SELECT $1, $2 + ordinality - 1, diffs FROM unnest($3::json[]) WITH ORDINALITY AS diffs
       ON CONFLICT DO NOTHING`,
      [jobId, index * PAGES_PER_STATEMENT, pages.map((page) => JSON.stringify(page))],
    );
  }
}

/** Pages count from 0. */
export async function readPages(
  sql: Sql,
  jobId: string,
  first: number,
  pages: number,
): Promise<AccessDiff[]> {
  const rows = await sql.query<{ diffs: AccessDiff[] }>(
    'SELECT diffs FROM paddle.console_job_pages WHERE job_id = $1 AND page >= $2 ORDER BY page LIMIT $3',
    [jobId, first, pages],
  );
  return rows.flatMap((row) => row.diffs);
}
