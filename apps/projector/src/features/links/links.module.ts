import { Module } from '@nestjs/common';
import { LinkCsvHandler } from './link-csv.command.js';
import { LinkCustomDataHandler } from './link-custom-data.command.js';
import { LinkHandler } from './link.command.js';
import { LinksController } from './links.controller.js';
import { ListClaimsHandler } from './list-claims.query.js';
import { UnlinkHandler } from './unlink.command.js';

export * from './link-csv.command.js';
export * from './link-custom-data.command.js';
export * from './link-report.js';
export * from './link.command.js';
export * from './unlink.command.js';

/** An admin's word on who paid. */
@Module({
  controllers: [LinksController],
  providers: [LinkCsvHandler, LinkCustomDataHandler, LinkHandler, ListClaimsHandler, UnlinkHandler],
})
export class LinksModule {}
