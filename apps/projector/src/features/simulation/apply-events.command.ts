import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { IsArray } from 'class-validator';
import { NotFound } from '#infra/errors';
import { awaitRefolds } from '../../engine/await-refolds.js';
import { Engine } from '../../engine/engine.js';
import { inBatches } from '../../engine/entity-batches.js';
import { claimEntities } from '../../engine/queue.js';
import { refoldBatch } from '../../engine/refold-batch.js';
import { IsId } from '../../operation/inputs.js';
import { AdminCommand } from '../../operation/operation.js';
import type { RefoldReport } from '../../operation/refold-report.js';
import { because } from '../../operation/refusal-codes.js';

export class ApplyEventsInput {
  @IsId({ each: true }) @IsArray() event_ids!: string[];
}

export interface EventState {
  event_id: string;
  state: string;
  reason: string | null;
}

export interface AppliedEvents extends RefoldReport {
  events: EventState[];
}

/** Returns once the site can read what these logged events did, with or without a projector. */
export class ApplyEvents extends AdminCommand<ApplyEventsInput, AppliedEvents>(ApplyEventsInput) {}

@CommandHandler(ApplyEvents)
export class ApplyEventsHandler implements ICommandHandler<ApplyEvents> {
  constructor(private readonly engine: Engine) {}

  async execute({ input: { event_ids } }: ApplyEvents): Promise<AppliedEvents> {
    const { database, projections } = this.engine;
    const entityIds = await this.entitiesOf(event_ids);
    await this.refold(entityIds);

    // A projector that came first has only queued what these touch, such as a refunded purchase.
    const touched: string[] = [];
    for (const kind of projections)
      touched.push(...((await kind.touches?.(database, entityIds)) ?? []));
    await this.refold(touched);

    const set_aside = await awaitRefolds(this.engine, [...entityIds, ...touched]);
    const events = await database.query<EventState>(
      'SELECT event_id, state, reason FROM paddle.event_states WHERE event_id = ANY ($1)',
      [event_ids],
    );
    return { events, set_aside };
  }

  private async entitiesOf(eventIds: readonly string[]): Promise<string[]> {
    const rows = await this.engine.database.query<{ event_id: string; entity_id: string | null }>(
      `SELECT event_id, entity_id
       FROM unnest($1::text[]) AS sent (event_id) LEFT JOIN paddle.events USING (event_id)`,
      [eventIds],
    );
    const event_id = rows.find(({ entity_id }) => entity_id === null)?.event_id;
    if (!event_id) return [...new Set(rows.map(({ entity_id }) => entity_id!))];
    throw new NotFound(
      `${event_id} is not in this database. Is DATABASE_URL the one that the webhook writes to?`,
      because('unknown_event', { event_id }),
    );
  }

  private async refold(entityIds: string[]): Promise<void> {
    for (const ids of inBatches(entityIds))
      await refoldBatch(this.engine, (tx) => claimEntities(tx, ids));
  }
}
