import { count } from '#infra/numbers';
import { Reproject, type Reprojection } from '../../projection/reproject.command.js';
import { type Outcome, storedOutcome, summarize } from '../jobs/outcome.js';
import { action } from '../route.js';

export const reproject = action('/reproject', ({ input, back, run, jobs }) => {
  const title = input.dry_run === 'true' ? 'Reproject: dry run' : 'Reproject';
  return jobs.start({ title, under: 'Maintenance', back }, async (caller) =>
    outcomeOf(await run(new Reproject(input, caller))),
  );
});

function outcomeOf(result: Reprojection): Outcome {
  const { dry_run, events, differing, shifts } = result;
  const summary = `Read ${count(events, 'event')}, and found ${count(differing.length, 'difference')}.`;
  if (dry_run) {
    const isSame = differing.length === 0;
    return {
      tone: isSame ? 'good' : 'warn',
      headline: isSame ? 'The projection matches the log' : 'The projection differs from the log',
      detail: `${summary} Nothing was written.`,
      shifts: summarize(shifts),
      confirm: { label: 'Reproject', to: '/reproject' },
    };
  }
  return storedOutcome(result, {
    tone: 'good',
    headline: 'The projection is rebuilt',
    detail: summary,
    shifts: summarize(shifts),
  });
}
