import type { Envelope } from '#domain/log/envelope';
import { dataOf, type Facts, readIds, snapshotTypeOf } from '#domain/log/event';
import type { Database } from '#infra/database/database';
import { type DerivedTable, FLAGS } from './derived-table.js';
import type { Kinds, Projection } from './projection.js';

/** What every refold works with: the database, and the kinds of entity that are plugged in. */
export class Engine implements Kinds {
  readonly versions: Record<string, number> = {};
  private readonly byType = new Map<string, Projection>();

  constructor(
    readonly database: Database,
    readonly projections: readonly Projection[],
  ) {
    for (const projection of projections) {
      for (const type of [...projection.eventTypes, snapshotTypeOf(projection.kind)]) {
        this.byType.set(type, projection);
        this.versions[type] = projection.version;
      }
    }
  }

  /** Paddle's types that anything is derived from. */
  get eventTypes(): string[] {
    return this.projections.flatMap(({ eventTypes }) => eventTypes);
  }

  /** Every table that a fold writes. Two kinds may share one. */
  get tables(): DerivedTable[] {
    const filled = this.projections.flatMap(({ tables }) => tables.map(({ table }) => table));
    return [...new Set([...filled, FLAGS])];
  }

  projectionOf(eventType: string): Projection | undefined {
    return this.byType.get(eventType);
  }

  /** Paddle's ids never repeat across kinds. If one did, the order of arrival must not pick the kind. */
  kindOf(events: readonly Envelope[]): Projection | undefined {
    return this.projections.find((projection) =>
      events.some((event) => this.projectionOf(event.event_type) === projection),
    );
  }

  readFacts(eventType: string, body: string): Facts {
    const data = dataOf(body);
    return this.projectionOf(eventType)?.read(data, body) ?? readIds(eventType, data);
  }
}
