import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { IsIn } from 'class-validator';
import type { Instant } from '#domain/instant';
import { Database } from '#infra/database/database';
import { NotFound } from '#infra/errors';
import { IsId, IsLine } from '../admin/inputs.js';
import { AdminCommand } from '../admin/operation.js';
import { recordAction } from '../admin/record-action.js';
import { ATTENTION_KINDS, type AttentionKind } from './list-attention.query.js';

export class DismissInput {
  @IsIn(ATTENTION_KINDS) kind!: AttentionKind;
  @IsId() subject!: string;
  @IsLine(1000) note!: string;
}

interface Dismissal extends DismissInput {
  dismissed_at: Instant;
}

/** Takes an item off the attention list, until something new happens to it. */
export class Dismiss extends AdminCommand<DismissInput, Dismissal>(DismissInput) {}

@CommandHandler(Dismiss)
export class DismissHandler implements ICommandHandler<Dismiss> {
  constructor(private readonly database: Database) {}

  execute({ input: { kind, subject, note }, caller }: Dismiss): Promise<Dismissal> {
    return this.database.transaction(async (tx) => {
      const [dismissal] = await tx.query<Dismissal>(
        `INSERT INTO paddle.dismissals (kind, subject, revision, note)
         SELECT kind, subject, revision, $3 FROM paddle.concerns
         WHERE kind = $1 AND subject = $2 LIMIT 1
         ON CONFLICT (kind, subject) DO UPDATE
           SET revision = excluded.revision, note = excluded.note, dismissed_at = now()
         RETURNING kind, subject, note, dismissed_at`,
        [kind, subject, note],
      );
      if (!dismissal) {
        throw new NotFound(`There is no ${kind} item for ${subject}. "attention" lists them all.`);
      }
      await recordAction(tx, caller, 'dismiss', { kind, subject, note });
      return dismissal;
    });
  }
}
