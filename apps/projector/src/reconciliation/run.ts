import type { Environment } from '#domain/envelope';
import { appendEvents, type NewEvent } from '#infra/append-events';
import type { Database } from '#infra/database/database';
import type { PaddleApi } from '#infra/paddle/paddle-api';
import type { OnProgress } from '../admin/caller.js';
import { project } from '../projection/project.js';
import { settle } from '../projection/settle.js';
import type { Check } from './checks.js';

/** What the steps of one import or reconciliation work with. */
export interface Run {
  check: Check;
  api: PaddleApi;
  database: Database;
  environment: Environment;
  onProgress?: OnProgress;
}

/** Appends one page to the log and projects it, with or without a projector. Gives what was new. */
export async function takeIn<Event extends NewEvent>(
  { database, environment }: Run,
  source: 'api' | 'snapshot',
  events: readonly Event[],
): Promise<Event[]> {
  if (events.length === 0) return [];
  const appended = await appendEvents(database, events, { environment, source });
  const entityIds = events.map(({ envelope }) => envelope.entity_id);

  const { setAside } = await project(database, async (tx) => {
    await tx.query(
      `DELETE FROM paddle.queue WHERE ctid = ANY (ARRAY(
         SELECT ctid FROM paddle.queue
         WHERE NOT is_background AND entity_id = ANY ($1) FOR UPDATE SKIP LOCKED))`,
      [entityIds],
    );
    return entityIds;
  });
  if (setAside.length > 0) await settle(database, setAside);
  return events.filter(({ envelope }) => appended.has(envelope.event_id));
}
