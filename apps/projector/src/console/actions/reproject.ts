import { count } from '#infra/numbers';
import { Reproject, type Reprojection } from '../../features/replay/reproject.command.js';
import { type JobResult, summarize, withSetAside } from '../job-result.js';
import { action } from '../route.js';

export const reproject = action('/reproject', ({ input, back, run, jobs }) => {
  const title = input.dry_run === 'true' ? 'Reproject: dry run' : 'Reproject';
  return jobs.start({ title, under: 'Maintenance', back }, async (caller) =>
    resultOf(await run(new Reproject(input, caller))),
  );
});

function resultOf(result: Reprojection): JobResult {
  const { dry_run, events, differing, shifts } = result;
  const summary = `Read ${count(events, 'event')}, and found ${count(differing.length, 'difference')}.`;
  if (dry_run) {
    const isSame = differing.length === 0;
    return {
      tone: isSame ? 'good' : 'warn',
      headline: isSame ? 'The projection matches the log' : 'The projection differs from the log',
      detail: `${summary} Nothing was written.`,
      diffs: summarize(shifts),
      confirm: { label: 'Reproject', to: '/reproject' },
    };
  }
  return withSetAside(result, {
    tone: 'good',
    headline: 'The projection is rebuilt',
    detail: summary,
    diffs: summarize(shifts),
  });
}
