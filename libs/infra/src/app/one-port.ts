import type { StartApp } from './serve.js';

/** Both apps as one. Each keeps its own routes, body parsers and pool of connections. */
export function onOnePort(startWebhook: StartApp, startProjector: StartApp): StartApp {
  return async (settings, databaseUrl, options) => {
    const guest = await startWebhook(settings, databaseUrl, { ...options, isGuest: true });
    try {
      const host = await startProjector(settings, databaseUrl, { ...options, guest: guest.app });
      return {
        ...host,
        ready: Promise.all([guest.ready, host.ready]).then(() => undefined),
        // Deliveries under way are on the host's connections, and need the guest until those end.
        stop: () => guest.stop(host.stop()),
      };
    } catch (error) {
      await guest.stop();
      throw error;
    }
  };
}
