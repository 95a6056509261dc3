import type { StartApp } from '#infra/app/serve';
import { startProjector } from '#projector';

/** The webhook app is loaded on demand, as the projector's server is. */
export const APPS = {
  webhook: async (...args) => (await import('#webhook/webhook-app')).startWebhook(...args),
  projector: startProjector,
} satisfies Record<string, StartApp>;

export const BOTH_APPS = [APPS.webhook, APPS.projector];
