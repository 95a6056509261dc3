import type { Stake } from '#domain/access/guard';
import type { SellerRecords } from '#domain/access/seller-records';
import type { Transition } from '#domain/access/source';
import type { Instant } from '#domain/instant';
import type { JsonObject } from '#domain/json';
import type { Envelope } from '#domain/log/envelope';
import type { Facts, LedgerEvent } from '#domain/log/event';
import type { Fold, Outcome } from '#domain/log/outcome';
import type { Connection, Sql } from '#infra/database/connection';
import type { ColumnOf } from '#infra/database/recordset';
import type { DerivedTable } from './derived-table.js';

/** One kind of entity: how its events are read, folded and stored. The engine knows no more. */
export interface Projection<
  F extends Facts = Facts,
  Folded extends Fold<unknown> = Fold<unknown>,
  Context = unknown,
> {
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
  /** What the fold of each of these needs to know of other entities. Those must `touch` it. */
  contexts?(histories: readonly History[], surroundings: Surroundings): Promise<Context[]>;
  fold(events: readonly LedgerEvent<F>[], records: SellerRecords, context: Context): Folded;
  /** Adds to these states what is too bulky to keep in the facts of every event. */
  complete?(tx: Connection, states: readonly StateOf<Folded>[]): Promise<void>;
  tables: readonly Filling<StateOf<Folded>>[];
  /** For a source of access: what the site reads of one entity's stored and wanted rows. */
  transitions?(stored: RowsIn, wanted: RowsIn): Transition[];
  /** For a source of access: what it stands to lose by a catalog change. */
  stakes?(folded: Folded): Stake[];
  /**
   * The other entities that must be refolded, now that these have new rows or events.
   * Batches take turns at this until they commit, so it sees every earlier batch.
   */
  touches?(tx: Sql, entityIds: readonly string[]): Promise<string[]>;
}

/** The engine, as far as reading and folding go. */
export interface Kinds {
  /** The version that reads each type. That of any other type is 0. */
  readonly versions: Record<string, number>;
  projectionOf(eventType: string): Projection | undefined;
  kindOf(events: readonly Envelope[]): Projection | undefined;
  readFacts(eventType: string, body: string): Facts;
}

export interface Surroundings {
  engine: Kinds;
  tx: Connection;
  records: SellerRecords;
  /** For a look at the past: only what had occurred by then counts. */
  until?: Instant | null;
}

/** What `paddle.outcomes` says of an event. */
export interface StoredOutcome
  extends Omit<Outcome, 'event'>, Pick<Facts, 'subscription_id' | 'customer_id'> {}

export interface LoggedEvent extends LedgerEvent {
  /** Null while the event is pending. */
  stored: StoredOutcome | null;
  /** `outdated` is another version's, or none. `wrong` is this version's, and unlike the body. */
  cache: 'current' | 'outdated' | 'wrong';
}

/** Every logged event of one entity. */
export interface History {
  entity_id: string;
  /** Its kind. Undefined if nothing is derived from any of its events. */
  projection?: Projection;
  events: LoggedEvent[];
  /** The size of their bodies. */
  bytes: number;
  /** What its kind's `contexts` gave for it. */
  context?: unknown;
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
