import type { Stake } from '#domain/access/guard';
import type { SellerRecords } from '#domain/access/seller-records';
import type { Transition } from '#domain/access/source';
import type { JsonObject } from '#domain/json';
import type { Facts, LedgerEvent } from '#domain/log/event';
import type { Fold } from '#domain/log/outcome';
import type { Connection, Sql } from '#infra/database/connection';
import type { ColumnOf } from '#infra/database/recordset';
import type { DerivedTable } from './derived-table.js';

/** One kind of entity: how its events are read, folded and stored. The engine knows no more. */
export interface Projection<F extends Facts = Facts, Folded extends Fold<unknown> = Fold<unknown>> {
  /** How its event types begin, such as `subscription`. */
  kind: string;
  /** From 1. Raise it with any change to the reader, the fold or the rows, and the tables follow. */
  version: number;
  /** Paddle's types that it reads. It reads snapshots of its kind too. */
  eventTypes: readonly string[];
  /** Never throws: what cannot be read becomes the `problem` of the facts. The result is cached. */
  read(data: JsonObject, body: string): F;
  /** The prices and products that the fold looks up in the catalog. */
  catalogIds?(events: readonly LedgerEvent<F>[]): string[];
  fold(events: readonly LedgerEvent<F>[], records: SellerRecords): Folded;
  /** Adds to these states what is too bulky to keep in the facts of every event. */
  complete?(tx: Connection, states: readonly StateOf<Folded>[]): Promise<void>;
  tables: readonly Filling<StateOf<Folded>>[];
  /** For a source of access: what the site reads of one entity's stored and wanted rows. */
  transitions?(stored: RowsIn, wanted: RowsIn): Transition[];
  /** For a source of access: what it stands to lose by a catalog change. */
  stakes?(folded: Folded): Stake[];
  /** The other entities that must be refolded, now that the rows of these have changed. */
  touches?(states: readonly StateOf<Folded>[], tx: Sql): string[] | Promise<string[]>;
}

type StateOf<Folded extends Fold<unknown>> = NonNullable<Folded['state']>;

/** A table, and the rows that one entity puts there. */
export interface Filling<State> {
  table: DerivedTable;
  rowsOf(state: State): readonly object[];
}

/** Ties the rows to their table's columns, so that the compiler checks one against the other. */
export function fills<State, Row extends object>(
  table: DerivedTable<Row, ColumnOf<Row>>,
  rowsOf: (state: State) => readonly NoInfer<Row>[],
): Filling<State> {
  return { table, rowsOf };
}

/** Gives one entity's rows in a table. */
export type RowsIn = <Row, Recalled extends ColumnOf<Row>>(
  table: DerivedTable<Row, Recalled>,
) => readonly Pick<Row, Recalled>[];
