import type { StartApp } from '#infra/app/serve';

// All that the command knows of the projector.
export * from './features/accounts/unseen-accounts.js';
export * from './features/actions/actions.module.js';
export * from './features/attention/attention.module.js';
export * from './features/catalog/catalog.module.js';
export * from './features/connect/connect.js';
export * from './features/erasure/erasure.module.js';
export * from './features/events/events.module.js';
export * from './features/explain/explain.module.js';
export * from './features/grants/grants.module.js';
export * from './features/links/links.module.js';
export * from './features/payments/payments.module.js';
export * from './features/reconciliation/reconciliation.module.js';
export * from './features/replay/replay.module.js';
export * from './features/roles/roles.module.js';
export * from './features/search/search.module.js';
export * from './features/simulation/simulation.module.js';
export * from './features/status/status.module.js';
export * from './features/subscriptions/subscriptions.module.js';
export { ENTITIES } from './features/features.module.js';
export { openOperations } from './open-operations.js';
export * from './operation/access-report.js';
export type { Caller } from './operation/caller.js';
export * from './operation/consent.js';
export * from './operation/operations.js';
export type { Page } from './operation/paging.js';
export * from './operation/refold-report.js';
export * from './operation/refusal-codes.js';

/** Loaded on demand: the HTTP stack is slow to load, and most commands do not need it. */
export const startProjector: StartApp = async (...args) =>
  (await import('./projector-app.js')).startProjector(...args);
