import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Database } from '#infra/database/database';
import { IsId } from '../../operation/inputs.js';
import { AdminCommand } from '../../operation/operation.js';
import { DismissAllInput, type DismissedAll, dismissKind } from './dismiss-all.command.js';

class DismissSeenInput extends DismissAllInput {
  /** The fingerprint that `CountAttention` gave for this kind. */
  @IsId() fingerprint!: string;
}

/** `DismissAll` from a page, which may be old: it refuses a list that has changed since. */
export class DismissSeen extends AdminCommand<DismissSeenInput, DismissedAll>(DismissSeenInput) {}

@CommandHandler(DismissSeen)
export class DismissSeenHandler implements ICommandHandler<DismissSeen> {
  constructor(private readonly database: Database) {}

  execute({ input, caller }: DismissSeen): Promise<DismissedAll> {
    return this.database.transaction((tx) => dismissKind(tx, caller, input, input.fingerprint));
  }
}
