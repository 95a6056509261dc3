import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import { REFUSALS } from '#domain/log/delivery';
import { until } from '../patience.js';
import type { Stage } from '../stage.js';
import { type Fault, oneOf } from './fault.js';

const DAY_MS = 86_400_000;
/** Longer than `preload/clock.ts` keeps an offset. */
const CLOCK_LAG_MS = 50;

async function installed(stage: Stage): Promise<{ migrations: number; versions: number }> {
  const [row] = await stage.query<{ migrations: number; versions: number }>(`
    SELECT (SELECT count(*) FROM paddle.migrations) AS migrations,
           (SELECT coalesce(sum(version), 0) FROM paddle.versions) AS versions`);
  return row!;
}

export const APP_FAULTS = {
  'kill-webhook': {
    weight: 45,
    strike: ({ webhooks }, { random }) => oneOf(webhooks, random).restart('SIGKILL'),
  },

  'kill-projector': {
    weight: 28,
    strike: ({ projectors }, { random }) => oneOf(projectors, random).restart('SIGKILL'),
  },

  'pause-projectors': {
    weight: 90,
    async strike({ projectors }, { outageMs }) {
      for (const app of projectors) app.signal('SIGSTOP');
      await delay(outageMs);
      for (const app of projectors) app.signal('SIGCONT');
    },
  },

  'step-clock': {
    weight: 80,
    async strike({ webhooks, projectors }, { random, holdMs, traffic }) {
      const apps = [oneOf(webhooks, random), oneOf(projectors, random)];
      const { code } = REFUSALS.clock_skew;
      traffic.excuse(code);
      for (const offsetMs of [DAY_MS, -DAY_MS]) {
        for (const app of apps) app.setClockOff(offsetMs);
        await delay(holdMs / 2);
        const refused = traffic.answered(code);
        await until('the wrong clock shows', () => traffic.answered(code) > refused);
      }
      for (const app of apps) app.setClockOff(0);
      await delay(CLOCK_LAG_MS);
    },
  },

  upgrade: {
    weight: 5,
    async strike(stage) {
      const before = await installed(stage);
      // An old app that had yet to open the database would rightly refuse the migrated one.
      await until('no old app is starting', () => {
        if (stage.apps.some((app) => app.isStarting)) return false;
        return stage.release++;
      });
      for (const app of stage.apps) await app.restart('SIGTERM');
      assert.equal((await installed(stage)).migrations, before.migrations + 1);
      await until(
        'a version is raised',
        async () => (await installed(stage)).versions > before.versions,
      );
    },
  },
} satisfies Record<string, Fault>;
