import { count } from '#infra/numbers';
import type { CatalogReport } from '../../catalog/catalog-editor.js';
import { MapPrice } from '../../catalog/map-price.command.js';
import { UnmapPrice } from '../../catalog/unmap-price.command.js';
import { type Outcome, storedOutcome, summarize } from '../jobs/outcome.js';
import { action, type Route } from '../route.js';

export const mapPrice = edit('/catalog/map', MapPrice, 'Map to a plan', 'Map and replay');
export const unmapPrice = edit(
  '/catalog/unmap',
  UnmapPrice,
  'Remove a mapping',
  'Unmap and replay',
);

function edit(
  to: string,
  Edit: typeof MapPrice | typeof UnmapPrice,
  title: string,
  label: string,
): Route {
  return action(to, ({ input, back, run, jobs }) =>
    jobs.start({ title, under: 'Catalog', back }, async (caller) => {
      const report = await run(new Edit(input, caller));
      const outcome = storedOutcome(report, outcomeOf(report));
      if (!report.dry_run || report.edits.length + report.subscriptions === 0) return outcome;
      const fields = { paddle_id: input.paddle_id, plan: input.plan };
      return { ...outcome, confirm: { label, to, fields, needsForce: report.needs_force } };
    }),
  );
}

function outcomeOf(report: CatalogReport): Outcome {
  const {
    dry_run,
    edits: [edit],
    needs_force,
  } = report;
  const shifts = summarize(report.shifts);
  const subscriptions = count(report.subscriptions, 'subscription');
  const change = edit
    ? `${edit.paddle_id} goes from ${named(edit.from)} to ${named(edit.to)}.`
    : 'The catalog already says so.';
  if (!dry_run) {
    return {
      tone: 'good',
      headline: 'The catalog is saved',
      detail: `${change} Replayed ${subscriptions}.`,
      shifts,
    };
  }
  const held =
    shifts.losing > 0 && !needs_force
      ? ' The plans lost were only held while a price had no plan.'
      : '';
  return {
    tone: needs_force ? 'bad' : 'info',
    headline: needs_force
      ? 'This would take a plan from paying customers, or leave it only held'
      : 'Check this before you save it',
    detail: `${change} That replays ${subscriptions}.${held} Nothing has changed yet.`,
    shifts,
  };
}

const named = (plan: string | null): string => (plan === null ? 'no mapping' : `“${plan}”`);
