import type { RunningApp } from '#infra/app/start-app';
import type { Settings } from '#infra/settings';

/** Loaded on demand: the HTTP stack is slow to load, and one app does not need the other. */
const STARTERS = {
  webhook: async () => (await import('#webhook/webhook-app')).startWebhook,
  projector: async () => (await import('#projector/projector-app')).startProjector,
};

export type AppName = keyof typeof STARTERS;
export const APP_NAMES = Object.keys(STARTERS) as AppName[];

/** Runs apps until a signal or a fatal error, and then lets them finish their work. */
export async function serve(
  names: readonly AppName[],
  settings: Settings,
  databaseUrl: string,
  whenReady?: (apps: RunningApp[]) => Promise<void> | void,
): Promise<void> {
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
