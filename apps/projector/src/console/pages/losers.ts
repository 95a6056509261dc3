import type { AccessDiff } from '#domain/access/access-diff';
import { sourceIdOf } from '#domain/access/source';
import { NotFound } from '#infra/errors';
import { effectOf, noteOn, plansThatGo } from '../../operation/access-report.js';
import { Download } from '../answer.js';
import { CSV_START, csvLines } from '../csv.js';
import { DIFFS_PER_PAGE, PAGES_PER_STATEMENT } from '../job-pages.js';
import { page } from '../route.js';

/** In a move, the one who loses is the former holder. */
const COLUMNS: Record<string, (diff: AccessDiff) => string | null | undefined> = {
  source_id: sourceIdOf,
  price_id: (diff) => diff.price_id,
  customer_id: (diff) => (diff.moved_from ?? diff).customer_id,
  account_id: (diff) => (diff.moved_from ?? diff).account_id,
  resource: (diff) => (diff.moved_from ?? diff).resource,
  effect: effectOf,
  loses: (diff) => plansThatGo('down', diff.quantities).join(', '),
  gains: (diff) => plansThatGo('up', diff.quantities).join(', '),
  note: noteOn,
};

export const losersFile = page('/jobs/:id/losers.csv', async ({ input, jobs }) => {
  const { job_id, position, result } = await jobs.find(input.id);
  const losing = result?.diffs?.losing;
  if (!losing) throw new NotFound('This job has no list of who loses.');

  const cells = Object.values(COLUMNS);
  const parts = [CSV_START, csvLines([Object.keys(COLUMNS)])];
  for (let page = 0; page * DIFFS_PER_PAGE < losing; page += PAGES_PER_STATEMENT) {
    const diffs = await jobs.diffs(job_id, page, PAGES_PER_STATEMENT);
    const losers = diffs.slice(0, losing - page * DIFFS_PER_PAGE);
    parts.push(csvLines(losers.map((diff) => cells.map((cell) => cell(diff)))));
  }
  return new Download(`losers-${position}.csv`, 'text/csv; charset=utf-8', parts.join(''));
});
