import { count, number } from '#infra/numbers';
import { Reconcile } from '../../features/reconciliation/reconcile.command.js';
import { summarize } from '../job-result.js';
import { action } from '../route.js';

export const reconcile = action('/reconcile', ({ input, back, run, jobs }) =>
  jobs.start({ title: 'Reconcile with Paddle', under: 'Maintenance', back }, async (caller) => {
    const {
      events_listed,
      events_missed,
      repaired = 0,
      shifts,
    } = await run(new Reconcile(input, caller));
    return {
      tone: 'good',
      headline:
        events_missed + repaired > 0
          ? 'The ledger has caught up with Paddle'
          : 'Nothing was missing',
      detail:
        `Paddle listed ${count(events_listed, 'event')}. Missing from the log: ${number(events_missed)}. ` +
        `Subscriptions repaired: ${number(repaired)}.`,
      diffs: summarize(shifts),
    };
  }),
);
