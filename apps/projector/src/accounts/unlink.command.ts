import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Database } from '#infra/database/database';
import { DryRunInput, IsId } from '../admin/inputs.js';
import { AdminCommand } from '../admin/operation.js';
import { type LinkReport, writeLinks } from './write-links.js';

class UnlinkInput extends DryRunInput {
  @IsId() subscription_id!: string;
}

/** Says that a subscription belongs to no account, whatever its checkout tokens say. */
export class Unlink extends AdminCommand<UnlinkInput, LinkReport>(UnlinkInput) {}

@CommandHandler(Unlink)
export class UnlinkHandler implements ICommandHandler<Unlink> {
  constructor(private readonly database: Database) {}

  execute({ input: { subscription_id, dry_run = false }, caller }: Unlink): Promise<LinkReport> {
    const link = { subscription_id, account_id: null, resource: null };
    return writeLinks(this.database, [link], dry_run, caller);
  }
}
