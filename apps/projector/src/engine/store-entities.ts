import type { Transition } from '#domain/access/source';
import type { Connection } from '#infra/database/connection';
import { type DerivedTable, FLAGS } from './derived-table.js';
import type { Engine } from './engine.js';
import type { FoldedEntity } from './fold-history.js';
import type { Projection, RowsIn } from './projection.js';
import { storeRows } from './store-rows.js';

export interface Differences {
  /** The entities of which any row was not what the fold gives. */
  differing: FoldedEntity[];
  transitions: Transition[];
}

export interface StoreOptions {
  /** Trusts nothing that was derived earlier. */
  fromLog?: boolean;
  isDryRun?: boolean;
}

type RowsByEntity = Map<string, readonly object[]>;

/** Stores the rows of these folds in every table, and tells what the site sees change. */
export async function storeEntities(
  engine: Engine,
  tx: Connection,
  entities: readonly FoldedEntity[],
  { fromLog = false, isDryRun = false }: StoreOptions,
): Promise<Differences> {
  for (const [projection, states] of statesByKind(entities))
    await projection.complete?.(tx, states);

  const stored = new Map<object, RowsByEntity>();
  for (const table of engine.tables) {
    const rows: RowsByEntity = new Map();
    for (const entity of entities) {
      // A row in another kind's table can only come from an edit by hand.
      const own = rowsOf(entity, table) ?? (fromLog ? [] : undefined);
      if (own) rows.set(entity.entity_id, own);
    }

    stored.set(table, await storeRows(tx, table, rows, isDryRun));
  }

  const differing = entities.filter(({ entity_id }) =>
    [...stored.values()].some((rows) => rows.has(entity_id)),
  );
  const transitions = differing.flatMap((entity) => {
    const { entity_id, projection } = entity;
    const after = rowsIn(entity);
    const before = (table: DerivedTable): readonly object[] =>
      stored.get(table)?.get(entity_id) ?? after(table);
    // Rows with no event behind them are of the first kind that finds access in them.
    const readings = (projection ? [projection] : engine.projections).map(
      (kind) => kind.transitions?.(before as RowsIn, after) ?? [],
    );
    return readings.find((reading) => reading.length > 0) ?? [];
  });
  return { differing, transitions };
}

/** The rows that a fold gives, table by table. */
export function rowsIn(entity: FoldedEntity): RowsIn {
  return ((table: object) => rowsOf(entity, table) ?? []) as RowsIn;
}

/** Undefined if the table is not one that the entity's kind writes. */
function rowsOf(
  { projection, folded }: FoldedEntity,
  table: object,
): readonly object[] | undefined {
  if (table === FLAGS) return folded?.flags ?? [];
  const filling = projection?.tables.find((one) => one.table === table);
  return filling && (folded?.state ? filling.rowsOf(folded.state) : []);
}

function statesByKind(entities: readonly FoldedEntity[]): Map<Projection, object[]> {
  const states = new Map<Projection, object[]>();
  for (const { projection, folded } of entities) {
    if (!projection || !folded?.state) continue;
    if (!states.has(projection)) states.set(projection, []);
    states.get(projection)!.push(folded.state);
  }
  return states;
}
