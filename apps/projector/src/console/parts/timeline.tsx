import type { VNode } from 'preact';
import type { TimelineEntry } from '../../features/explain/explanation.js';
import { eventPath } from '../paths.js';
import { Plans, State, Time, TONES } from './values.js';

/** Takes entries oldest first, and shows the newest on top. */
export function Timeline({ entries }: { entries: readonly TimelineEntry[] }): VNode {
  return (
    <ol class="timeline">
      {entries
        .toReversed()
        .map(({ event_id, event_type, occurred_at, state, reason, status, plans }) => (
          <li class={TONES[state === 'applied' && status ? status : state]}>
            <div class="row">
              <a href={eventPath(event_id)}>{event_type}</a>
              {status && <State of={status} />}
              {plans.length > 0 && <Plans of={plans} />}
              {state !== 'applied' && state !== 'ignored' && <State of={state} />}
            </div>
            <small>
              <Time at={occurred_at} />
              {reason && ` · ${reason}`}
            </small>
          </li>
        ))}
    </ol>
  );
}
