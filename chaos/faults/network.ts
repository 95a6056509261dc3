import { setTimeout as delay } from 'node:timers/promises';
import { until } from '../patience.js';
import type { Stage } from '../stage.js';
import type { Fault } from './fault.js';

async function loseReply({ proxy }: Stage, request: string): Promise<void> {
  let isLost = false;
  void proxy.loseReplyTo(request).then(() => (isLost = true));
  await until(`an app sends ${request}`, () => isLost);
  proxy.resetDead();
}

export const NETWORK_FAULTS = {
  'swallow-packets': {
    weight: 106,
    async strike({ proxy }, { outageMs }) {
      proxy.swallow();
      await delay(outageMs);
      proxy.heal();
      proxy.resetDead();
    },
  },

  'lose-append-reply': { weight: 130, strike: (stage) => loseReply(stage, 'append_events') },

  // The zero byte ends the statement, which tells it from READ COMMITTED.
  'lose-projection-reply': { weight: 130, strike: (stage) => loseReply(stage, 'COMMIT\0') },
} satisfies Record<string, Fault>;
