import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { IsString } from 'class-validator';
import { Database } from '#infra/database/database';
import { DryRunInput } from '../admin/inputs.js';
import { AdminCommand } from '../admin/operation.js';
import { readLinksCsv } from './read-links-csv.js';
import { type LinkReport, writeLinks } from './write-links.js';

export class LinkCsvInput extends DryRunInput {
  @IsString() csv!: string;
}

/** Links every row of a CSV file, or none. */
export class LinkCsv extends AdminCommand<LinkCsvInput, LinkReport>(LinkCsvInput) {}

@CommandHandler(LinkCsv)
export class LinkCsvHandler implements ICommandHandler<LinkCsv> {
  constructor(private readonly database: Database) {}

  execute({ input: { csv, dry_run = false }, caller }: LinkCsv): Promise<LinkReport> {
    return writeLinks(this.database, readLinksCsv(csv), dry_run, caller);
  }
}
