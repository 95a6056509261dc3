import { setTimeout as delay } from 'node:timers/promises';
import { catalogFile } from '#simulator/offer';
import { OFFERS } from '../offers.js';
import { unlessAway, until } from '../patience.js';
import type { Stage } from '../stage.js';
import { type Fault, oneOf } from './fault.js';

async function reprojectionsBegun(stage: Stage): Promise<number> {
  return (await stage.query("SELECT FROM paddle.admin_actions WHERE action = 'reproject'")).length;
}

export const ADMIN_FAULTS = {
  reproject: {
    weight: 4,
    needs: 'reprojection',
    strike: (stage) => stage.admin('POST', 'reprojections'),
  },

  'kill-reprojection': {
    weight: 8,
    needs: 'reprojection',
    async strike(stage, { random, holdMs }) {
      const projector = oneOf(stage.projectors, random);
      const before = await reprojectionsBegun(stage);
      let isKilled = false;
      const keepReprojecting = until('the projector is killed', async () => {
        if (!isKilled) await unlessAway(() => projector.call('POST', 'reprojections', {}));
        return isKilled;
      });
      const kill = async (): Promise<void> => {
        await until('one begins', async () => (await reprojectionsBegun(stage)) > before);
        await delay(holdMs);
        isKilled = true;
        await projector.restart('SIGKILL');
      };
      await Promise.all([keepReprojecting, kill()]);
    },
  },

  'change-catalog': {
    weight: 9,
    strike(stage) {
      stage.offer = OFFERS[(OFFERS.indexOf(stage.offer) + 1) % OFFERS.length]!;
      return stage.admin('PUT', 'catalog?force=true', catalogFile(stage.offer));
    },
  },

  erase: {
    weight: 10,
    async strike(stage, { traffic }) {
      const customer_id = await until(
        'an event names a customer',
        () => traffic.lastCustomer ?? false,
      );
      stage.erased.add(customer_id);
      await stage.admin('POST', 'erasures', { customer_id });
    },
  },
} satisfies Record<string, Fault>;
