import type { Envelope } from '#domain/log/envelope';
import type { Outcome } from '#domain/log/outcome';
import type { Sql } from '#infra/database/connection';
import { type Columns, recordset } from '#infra/database/recordset';
import type { Engine } from './engine.js';
import type { LoggedEvent, StoredOutcome } from './projection.js';

/** A row of `paddle.outcomes`. */
interface OutcomeRow
  extends Pick<Envelope, 'event_id' | 'event_type' | 'occurred_at'>, StoredOutcome {
  /** The version of the projection that last refolded the event's entity. */
  version: number;
  /** The event's facts as that version read them, in JSON. It is only a cache. */
  cached_facts: string | null;
}

const COLUMNS: Columns<OutcomeRow> = {
  event_id: 'text',
  event_type: 'text',
  occurred_at: 'timestamptz',
  subscription_id: 'text',
  customer_id: 'text',
  state: 'text',
  reason: 'text',
  version: 'integer',
  cached_facts: 'text',
};
const NAMES = Object.keys(COLUMNS);

export async function writeOutcomes(sql: Sql, rows: readonly OutcomeRow[]): Promise<void> {
  if (rows.length === 0) return;
  const { select, values } = recordset(COLUMNS, rows);
  await sql.query(
    `INSERT INTO paddle.outcomes (${NAMES.join()}) ${select} ON CONFLICT (event_id)
     DO UPDATE SET ${NAMES.slice(1)
       .map((name) => `${name} = excluded.${name}`)
       .join()}`,
    values,
  );
}

export function outcomeRowOf(engine: Engine, { event, state, reason }: Outcome): OutcomeRow {
  const { event_id, event_type, occurred_at, facts } = event;
  const { subscription_id, customer_id } = facts;
  const version = engine.projectionOf(event_type)?.version ?? 0;
  const cached_facts = JSON.stringify(facts);
  return {
    event_id,
    event_type,
    occurred_at,
    subscription_id,
    customer_id,
    state,
    reason,
    version,
    cached_facts,
  };
}

/** Whether what is stored of the event is untrue. Another version's cache is merely old. */
export function isMisstated({ event, state, reason }: Outcome): boolean {
  const { stored, cache, facts } = event as LoggedEvent;
  return (
    cache === 'wrong' ||
    stored?.state !== state ||
    stored.reason !== reason ||
    stored.subscription_id !== facts.subscription_id ||
    stored.customer_id !== facts.customer_id
  );
}

export function needsWriting(outcome: Outcome): boolean {
  return (outcome.event as LoggedEvent).cache !== 'current' || isMisstated(outcome);
}
