import { Delete, Post, Put } from '@nestjs/common';
import { API_CALLER } from '../../operation/caller.js';
import { Operations } from '../../operation/operations.js';
import { AdminRoutes, Describe, Input } from '../../operation/routes.js';
import { LinkCsv, LinkCsvInput } from './link-csv.command.js';
import { LinkCustomData, LinkCustomDataInput } from './link-custom-data.command.js';
import { LinkReport } from './link-report.js';
import { Link, LinkInput } from './link.command.js';
import { Unlink, UnlinkInput } from './unlink.command.js';

@AdminRoutes()
export class LinksController {
  constructor(private readonly operations: Operations) {}

  @Put('links/:subscription_id')
  @Describe('Link a subscription to an account', LinkReport)
  link(@Input() input: LinkInput): Promise<LinkReport> {
    return this.operations.run(new Link(input, API_CALLER));
  }

  @Delete('links/:subscription_id')
  @Describe('Record that a subscription has no account', LinkReport)
  unlink(@Input() input: UnlinkInput): Promise<LinkReport> {
    return this.operations.run(new Unlink(input, API_CALLER));
  }

  @Post('links/from-csv')
  @Describe('Link every row of a CSV file, or none', LinkReport)
  linkCsv(@Input() input: LinkCsvInput): Promise<LinkReport> {
    return this.operations.run(new LinkCsv(input, API_CALLER));
  }

  @Post('links/from-custom-data')
  @Describe('Link those with no account by a key of custom_data', LinkReport)
  linkCustomData(@Input() input: LinkCustomDataInput): Promise<LinkReport> {
    return this.operations.run(new LinkCustomData(input, API_CALLER));
  }
}
