import type { Transition } from '#domain/access/source';
import type { Connection } from '#infra/database/connection';
import type { Engine } from './engine.js';
import { addContexts, type FoldedEntity, foldHistory } from './fold-history.js';
import type { History } from './projection.js';
import { readHistories } from './read-histories.js';
import { readSellerRecords } from './read-seller-records.js';
import { redactErased } from './redact-erased.js';
import { storeEntities, type StoreOptions } from './store-entities.js';
import { isMisstated, needsWriting, outcomeRowOf, writeOutcomes } from './store-outcomes.js';

export interface Refolded {
  events: number;
  /** The entities of which anything stored was not what the fold gives. */
  differing: string[];
  /** Those of them that had pending events. */
  withNews: string[];
  transitions: Transition[];
  /** The entities with new rows or new events, each with its kind. Another's fold may read either. */
  changed: Pick<History, 'entity_id' | 'projection'>[];
}

/** A buyer decides how large a row is, so no more than this is in memory at once. */
const MAX_PART_BYTES = 16 * 2 ** 20;

/** Folds these entities from their first event, and stores what differs. The caller locks them. */
export async function refold(
  engine: Engine,
  tx: Connection,
  entityIds: readonly string[],
  options: StoreOptions,
): Promise<Refolded> {
  const { fromLog, isDryRun } = options;
  const histories = await readHistories(engine, tx, entityIds, fromLog);
  const records = await readSellerRecords(tx, histories);
  if (records.hasErasures && !isDryRun && (await redactErased(tx, histories))) {
    return refold(engine, tx, entityIds, options);
  }

  const parts: Refolded[] = [];
  const byKind = [...engine.projections, undefined].map((kind) =>
    histories.filter(({ projection }) => projection === kind),
  );
  for (const part of byKind.flatMap((ofKind) => [...inPartsByBytes(ofKind)])) {
    await addContexts(part, { engine, tx, records });
    const entities = part.map((history) => foldHistory(engine, history, records));
    parts.push(await store(engine, tx, entities, options));
  }
  return sumOf(parts);
}

async function store(
  engine: Engine,
  tx: Connection,
  entities: readonly FoldedEntity[],
  options: StoreOptions,
): Promise<Refolded> {
  const outcomes = entities.flatMap(({ folded, ignored }) => [
    ...(folded?.outcomes ?? []),
    ...ignored,
  ]);
  if (!options.isDryRun) {
    await writeOutcomes(
      tx,
      outcomes.filter(needsWriting).map((outcome) => outcomeRowOf(engine, outcome)),
    );
  }
  const { differing, transitions } = await storeEntities(engine, tx, entities, options);

  const misstated = outcomes.filter(isMisstated).map(({ event }) => event);
  return {
    events: outcomes.length,
    differing: [...new Set([...misstated, ...differing].map(({ entity_id }) => entity_id))],
    withNews: differing.filter(hasNews).map(({ entity_id }) => entity_id),
    transitions,
    changed: [...new Set([...differing, ...entities.filter(hasNews)])].map(
      ({ entity_id, projection }) => ({ entity_id, projection }),
    ),
  };
}

function hasNews({ events }: History): boolean {
  return events.some((event) => !event.stored);
}

export function* inPartsByBytes(histories: readonly History[]): Generator<History[]> {
  let part: History[] = [];
  let bytes = 0;
  for (const history of histories) {
    part.push(history);
    bytes += history.bytes;
    if (bytes < MAX_PART_BYTES) continue;
    yield part;
    [part, bytes] = [[], 0];
  }
  if (part.length > 0) yield part;
}

export function sumOf(parts: readonly Refolded[]): Refolded {
  return {
    events: parts.reduce((sum, part) => sum + part.events, 0),
    differing: parts.flatMap((part) => part.differing),
    withNews: parts.flatMap((part) => part.withNews),
    transitions: parts.flatMap((part) => part.transitions),
    changed: parts.flatMap((part) => part.changed),
  };
}
