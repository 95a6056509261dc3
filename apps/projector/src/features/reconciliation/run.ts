import type { Environment } from '#domain/log/envelope';
import { appendEvents, type NewEvent } from '#infra/database/append-events';
import type { Database } from '#infra/database/database';
import type { PaddleApi } from '#infra/paddle/paddle-api';
import { awaitRefolds, type OnProgress } from '../../engine/await-refolds.js';
import type { Engine } from '../../engine/engine.js';
import { claimEntities } from '../../engine/queue.js';
import { refoldBatch } from '../../engine/refold-batch.js';
import type { Check } from './check.entity.js';

/** What the steps of one import or reconciliation work with. */
export interface Run {
  check: Check;
  api: PaddleApi;
  database: Database;
  engine: Engine;
  environment: Environment;
  /** The entities that it found something new about. */
  changed: Set<string>;
  onProgress?: OnProgress;
}

/** Appends one page to the log and refolds it, with or without a projector. Gives what was new. */
export async function takeIn<Event extends NewEvent>(
  { database, engine, environment }: Run,
  source: 'api' | 'snapshot',
  events: readonly Event[],
): Promise<Event[]> {
  if (events.length === 0) return [];
  const appended = await appendEvents(database, events, { environment, source });
  const entityIds = events.map(({ envelope }) => envelope.entity_id);

  const { setAside, touched } = await refoldBatch(engine, (tx) => claimEntities(tx, entityIds));
  if (setAside.length + touched.length > 0) await awaitRefolds(engine, setAside);
  return events.filter(({ envelope }) => appended.has(envelope.event_id));
}
