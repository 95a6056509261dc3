import type { Access, Transition } from '#domain/access';
import { fold, type Folded } from '#domain/fold';
import { parseInstant } from '#domain/instant';
import { asObject } from '#domain/json';
import type { Subscription } from '#domain/subscription';
import type { Connection } from '#infra/database/connection';
import { redactErased } from '../erasure/redact-erased.js';
import { DERIVED_TABLES, SUBSCRIPTIONS } from './derived-tables.js';
import { readHistories } from './read-histories.js';
import { readSellerRecords } from './read-seller-records.js';
import { syncTable } from './sync-table.js';
import { isUnwritten, writeOutcomes } from './write-outcomes.js';

export interface RefoldOptions {
  /** Trusts nothing that was derived earlier. */
  fromBodies?: boolean;
  isDryRun?: boolean;
}

export interface Refolded {
  events: number;
  /** The entities of which anything stored was not what the fold gives. */
  differing: string[];
  transitions: Transition[];
}

/** Folds these entities from their first event, and stores what differs. The caller locks them. */
export async function refold(
  tx: Connection,
  entityIds: readonly string[],
  { fromBodies = false, isDryRun = false }: RefoldOptions,
): Promise<Refolded> {
  const histories = await readHistories(tx, entityIds, fromBodies);
  const events = [...histories.values()].flat();
  const records = await readSellerRecords(tx, events);
  if (records.hasErasures && !isDryRun && (await redactErased(tx, events))) {
    return refold(tx, entityIds, { fromBodies });
  }

  const folds = new Map<string, Folded>();
  for (const [id, history] of histories) folds.set(id, fold(history, records));

  const outcomes = [...folds.values()].flatMap((folded) => folded.outcomes.filter(isUnwritten));
  if (!isDryRun) await writeOutcomes(tx, outcomes);

  const differing = new Set(outcomes.map(({ event }) => event.entity_id));
  const transitions: Transition[] = [];
  for (const table of DERIVED_TABLES) {
    const ids = entityIds.filter(
      (id) =>
        fromBodies || histories.get(id)?.some(({ facts }) => table.kinds.includes(facts.kind)),
    );
    const rows = [...folds.values()].flatMap((folded) => table.rowsOf(folded));
    const differences = await syncTable<Subscription>(tx, table, ids, rows, isDryRun);
    for (const { entity_id, before } of differences) {
      differing.add(entity_id);
      if (table !== SUBSCRIPTIONS) continue;
      const after = folds.get(entity_id)?.subscription ?? null;
      transitions.push({ before: before && storedAccess(entity_id, before), after });
    }
  }
  return { events: events.length, differing: [...differing], transitions };
}

/** What the site could read from a row, even if someone has edited it by hand. */
function storedAccess(subscription_id: string, row: Subscription): Access {
  const quantities = asObject(row.quantities);
  const plans = row.is_entitled ? [...row.plans, ...row.held_plans] : [];
  const { customer_id, account_id, resource, status, is_entitled } = row;
  return {
    subscription_id,
    customer_id,
    account_id,
    resource,
    status,
    is_entitled,
    quantities: Object.fromEntries(plans.map((plan) => [plan, Number(quantities[plan] ?? 0)])),
    current_period_end: parseInstant(row.current_period_end),
  };
}
