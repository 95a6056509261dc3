import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { IsIn } from 'class-validator';
import { Database } from '#infra/database/database';
import { IsLine } from '../../operation/inputs.js';
import { AdminCommand } from '../../operation/operation.js';
import { Field, Is, TEXTS } from '../../operation/shapes.js';
import { recordAction } from '../actions/record-action.js';
import { ATTENTION_KINDS, type AttentionKind } from './attention-item.js';
import { readConcerns, writeDismissals } from './dismissals.js';

export class DismissAllInput {
  @IsIn(ATTENTION_KINDS) kind!: AttentionKind;
  @IsLine(1000) note!: string;
}

export class DismissedAll {
  @Field(Is.oneOf(ATTENTION_KINDS)) kind!: AttentionKind;
  @Field(TEXTS) subjects!: string[];
}

/** Takes every item of one kind off the attention list. Later ones are listed as ever. */
export class DismissAll extends AdminCommand<DismissAllInput, DismissedAll>(DismissAllInput) {}

@CommandHandler(DismissAll)
export class DismissAllHandler implements ICommandHandler<DismissAll> {
  constructor(private readonly database: Database) {}

  execute({ input: { kind, note }, caller }: DismissAll): Promise<DismissedAll> {
    return this.database.transaction(async (tx) => {
      const listed = (await readConcerns(tx, kind)).filter((item) => !item.is_dismissed);
      await writeDismissals(tx, listed, note);
      if (listed.length > 0)
        await recordAction(tx, caller, 'dismiss', { kind, count: listed.length, note });
      return { kind, subjects: listed.map(({ subject }) => subject).sort() };
    });
  }
}
