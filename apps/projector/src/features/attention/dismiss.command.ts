import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { IsIn } from 'class-validator';
import { Database } from '#infra/database/database';
import { NOW } from '#infra/database/instant-column';
import { NotFound } from '#infra/errors';
import { IsId, IsLine } from '../../operation/inputs.js';
import { AdminCommand } from '../../operation/operation.js';
import { because } from '../../operation/refusal-codes.js';
import { recordAction } from '../actions/record-action.js';
import { ATTENTION_KINDS, type AttentionKind } from './attention-item.js';
import { Dismissal } from './dismissal.entity.js';

export class DismissInput {
  @IsIn(ATTENTION_KINDS) kind!: AttentionKind;
  @IsId() subject!: string;
  @IsLine(1000) note!: string;
}

/** Takes an item off the attention list, until something new happens to it. */
export class Dismiss extends AdminCommand<DismissInput, Dismissal>(DismissInput) {}

@CommandHandler(Dismiss)
export class DismissHandler implements ICommandHandler<Dismiss> {
  constructor(private readonly database: Database) {}

  execute({ input: { kind, subject, note }, caller }: Dismiss): Promise<Dismissal> {
    return this.database.transaction(async (tx) => {
      const [item] = await tx.query<{ revision: string }>(
        'SELECT revision FROM paddle.concerns WHERE kind = $1 AND subject = $2',
        [kind, subject],
      );
      if (!item) {
        throw new NotFound(
          `There is no ${kind} item for ${subject}.`,
          because('not_listed', { kind, subject }),
        );
      }
      await recordAction(tx, caller, 'dismiss', { kind, subject, note });
      return tx.with(Dismissal, async (dismissals) => {
        await dismissals.upsert({ kind, subject, note, ...item, dismissed_at: NOW }, [
          'kind',
          'subject',
        ]);
        return dismissals.findOneByOrFail({ kind, subject });
      });
    });
  }
}
