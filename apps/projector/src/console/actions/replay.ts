import { count, number } from '#infra/numbers';
import { Replay } from '../../features/replay/replay.command.js';
import { summarize, withSetAside } from '../job-result.js';
import { action } from '../route.js';

export const replay = action('/replay', ({ input: { event_id, ...input }, back, run, jobs }) =>
  jobs.start({ title: 'Replay', under: 'Events', back }, async (caller) => {
    const event_ids = event_id ? [event_id] : [];
    const replayed = await run(new Replay({ ...input, event_ids }, caller));
    const { events, states, shifts } = replayed;
    const tally = Object.entries(states).map(([state, total]) => `${number(total)} ${state}`);
    return withSetAside(replayed, {
      tone: states.failed || states.unmapped ? 'warn' : 'good',
      headline: `Replayed ${count(events, 'event')}`,
      detail:
        events > 0
          ? `An event is replayed with its subscription's whole history. Now: ${tally.join(', ')}.`
          : 'No event is in that state.',
      diffs: summarize(shifts),
    });
  }),
);
