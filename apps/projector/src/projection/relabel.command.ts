import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { IsIn } from 'class-validator';
import { type Environment, ENVIRONMENTS } from '#domain/envelope';
import { SIMULATED_ID_PREFIX } from '#domain/event';
import { Database } from '#infra/database/database';
import { lock } from '#infra/database/locks';
import { AdminCommand } from '../admin/operation.js';
import { recordAction } from '../admin/record-action.js';
import type { Stored } from '../admin/stored.js';
import { idsOf } from './entity-batches.js';
import { enqueue } from './queue.js';
import { settle } from './settle.js';

export class RelabelInput {
  @IsIn(ENVIRONMENTS) environment!: Environment;
}

/** Corrects which environment the log belongs to. That decides whether simulated events apply. */
export class Relabel extends AdminCommand<RelabelInput, Stored>(RelabelInput) {}

@CommandHandler(Relabel)
export class RelabelHandler implements ICommandHandler<Relabel> {
  constructor(private readonly database: Database) {}

  async execute({ input, caller }: Relabel): Promise<Stored> {
    const entityIds = await this.database.transaction(async (tx) => {
      await lock(tx, 'catalog');
      await tx.query('UPDATE paddle.installation SET environment = $1', [input.environment]);
      const simulated = await idsOf(
        tx,
        'SELECT DISTINCT entity_id FROM paddle.events WHERE starts_with(event_id, $1)',
        [SIMULATED_ID_PREFIX],
      );
      await enqueue(tx, simulated);
      await recordAction(tx, caller, 'relabel', input);
      return simulated;
    });
    return { set_aside: await settle(this.database, entityIds, caller.onProgress) };
  }
}
