import { setFlagsFromString } from 'node:v8';
import type { RunningApp } from '#infra/app/start-app';
import type { Settings } from '#infra/settings';

/** Loaded on demand: the HTTP stack is slow to load, and one app does not need the other. */
const STARTERS = {
  webhook: async () => (await import('#webhook/webhook-app')).startWebhook,
  projector: async () => (await import('#projector/projector-app')).startProjector,
};

export type AppName = keyof typeof STARTERS;
export const APP_NAMES = Object.keys(STARTERS) as AppName[];

/**
 * Nearly all that a request allocates is gone with its answer. By default V8 wakes other threads
 * for each small collection and marks the whole heap often, which costs an eighth of the throughput.
 */
const V8_FLAGS = ['--no-parallel-scavenge', '--heap-growing-percent=80'];

/** Runs apps until a signal or a fatal error, and then lets them finish their work. */
export async function serve(
  names: readonly AppName[],
  settings: Settings,
  databaseUrl: string,
  whenReady?: (apps: RunningApp[]) => Promise<void> | void,
): Promise<void> {
  V8_FLAGS.forEach((flag) => setFlagsFromString(flag));
  // Under npm one Ctrl-C arrives twice, so the listeners stay on.
  const signalled = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  const apps: RunningApp[] = [];
  try {
    for (const name of names) apps.push(await (await STARTERS[name]())(settings, databaseUrl));
    const ready = Promise.all(apps.map((app) => app.ready)).then(() => whenReady?.(apps));
    await Promise.race([signalled, ready.then(() => signalled)]);
  } finally {
    await Promise.all(apps.map((app) => app.stop()));
  }
}
