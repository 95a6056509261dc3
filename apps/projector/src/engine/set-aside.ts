import { failureFlags, type Outcome } from '#domain/log/outcome';
import type { Connection, Sql } from '#infra/database/connection';
import { Contended } from '#infra/database/faults';
import { recordset } from '#infra/database/recordset';
import { messageOf } from '#infra/errors';
import { FLAGS } from './derived-table.js';
import type { Engine } from './engine.js';
import type { History } from './projection.js';
import { postpone } from './queue.js';
import { readHistories } from './read-histories.js';
import { redactErased } from './redact-erased.js';
import { outcomeRowOf, writeOutcomes } from './store-outcomes.js';

/** Why the site still sees an entity's old rows: it has them locked, or it refuses the new ones. */
export interface SetAside {
  entity_id: string;
  cause: 'locked' | 'refused';
  error: string;
}

/**
 * Deals with an entity that could not be stored, so that it delays no other.
 * A row that the site has locked is tried again soon. Anything else is flagged for an admin.
 */
export async function setAside(
  engine: Engine,
  tx: Connection,
  entityId: string,
  error: unknown,
): Promise<void> {
  const cause: SetAside['cause'] = error instanceof Contended ? 'locked' : 'refused';
  await tx.query(
    `INSERT INTO paddle.set_aside (entity_id, cause, error) VALUES ($1, $2, $3)
     ON CONFLICT (entity_id) DO UPDATE SET cause = excluded.cause, error = excluded.error`,
    [entityId, cause, messageOf(error)],
  );

  // An erased customer's data must not stay in the log for want of a refold.
  let histories: History[];
  do histories = await readHistories(engine, tx, [entityId], true);
  while (await redactErased(tx, histories));

  if (cause === 'locked') await postpone(tx, entityId);
  else await fail(engine, tx, histories[0]!, messageOf(error));
  // The cache may be what failed, so whoever takes it up next starts from the bodies.
  await tx.query(
    `UPDATE paddle.outcomes SET cached_facts = NULL
     WHERE event_id = ANY (ARRAY(SELECT event_id FROM paddle.events WHERE entity_id = $1))`,
    [entityId],
  );
}

/** These entities are stored, so none of them is set aside any longer. */
export async function takeBack(tx: Sql, entityIds: readonly string[]): Promise<void> {
  await tx.query('DELETE FROM paddle.set_aside WHERE entity_id = ANY ($1)', [entityIds]);
}

export function setAsideAmong(sql: Sql, entityIds: readonly string[]): Promise<SetAside[]> {
  return sql.query<SetAside>(
    'SELECT entity_id, cause, error FROM paddle.set_aside WHERE entity_id = ANY ($1) ORDER BY 1',
    [entityIds],
  );
}

/** Fails the events that were waiting, or else the newest one. */
async function fail(engine: Engine, tx: Sql, { events }: History, error: string): Promise<void> {
  const waiting = events.filter((event) => !event.stored);
  const newest = events.toSorted((a, b) => (a.occurred_at < b.occurred_at ? -1 : 1)).slice(-1);
  const reason = `The result could not be stored: ${error}. Mend that, then replay.`;
  const outcomes = (waiting[0] ? waiting : newest).map((event): Outcome => ({
    event,
    state: 'failed',
    reason,
  }));
  await writeOutcomes(
    tx,
    outcomes.map((outcome) => outcomeRowOf(engine, outcome)),
  );

  // A flag that stands is kept, so only a refusal after a mend undoes a dismissal.
  const revision = `refused@${Date.now()}`;
  const flags = failureFlags(outcomes).map((flag) => ({ ...flag, revision }));
  const { select, values } = recordset(FLAGS.columns, flags);
  await tx.query(
    `INSERT INTO paddle.flags (${Object.keys(FLAGS.columns).join()}) ${select} ON CONFLICT DO NOTHING`,
    values,
  );
}
