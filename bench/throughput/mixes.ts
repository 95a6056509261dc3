import type { SimulationOptions } from '#simulator/history/history';
import { Simulation } from '#simulator/simulation';
import type { Lab } from '../lab/lab.js';
import type { Stream } from '../load/stream.js';

export interface Load {
  stream: Stream | SimulationOptions;
  /** Events for each phase, in the order that they run. */
  warmUp: number;
  measured: number;
  oneByOne: number;
}

function loadOf(lab: Lab, stream: Load['stream'], events: number): Load {
  const [warmUp, oneByOne] = [lab.sized(5000), lab.sized(1000)];
  return { stream, warmUp, oneByOne, measured: events - warmUp - oneByOne };
}

function updatesOf(lab: Lab, subscriptions: number): Load {
  return loadOf(
    lab,
    { series: 0, subscriptions: lab.sized(subscriptions, 500) },
    lab.sized(56_000),
  );
}

export const MIXES = {
  /** Two or three updates of each subscription, far apart. */
  repeated: (lab) => updatesOf(lab, 20_000),
  /** Every event is of a new subscription. */
  single: (lab) => updatesOf(lab, 56_000),
  /** Checkouts, renewals, purchases and refunds, with every event that Paddle sends of them. */
  paddle(lab) {
    const stream = {
      subscriptions: lab.sized(1100, 20),
      mix: 'everything',
      endsAt: Date.now(),
    } as const;
    return loadOf(lab, stream, [...new Simulation(stream).events()].length);
  },
} satisfies Record<string, (lab: Lab) => Load>;
