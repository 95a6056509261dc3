import { Body, Delete, Param, Post, Put, Query } from '@nestjs/common';
import { DryRunInput } from '../admin/inputs.js';
import { Operations } from '../admin/operations.js';
import { AdminRoutes, API_CALLER, Describe, inputOf } from '../api/routes.js';
import { Grant, GrantInput } from './grant.command.js';
import { LinkCsv, LinkCsvInput } from './link-csv.command.js';
import { LinkCustomData, LinkCustomDataInput } from './link-custom-data.command.js';
import { Link, LinkInput } from './link.command.js';
import { Revoke, RevokeInput } from './revoke.command.js';
import { Unlink } from './unlink.command.js';

@AdminRoutes()
export class AccountsController {
  constructor(private readonly operations: Operations) {}

  @Put('links/:subscription_id')
  @Describe('Link a subscription to an account', { body: LinkInput, path: ['subscription_id'] })
  link(
    @Param('subscription_id') subscription_id: string,
    @Query() query: object,
    @Body() body: unknown,
  ): Promise<object> {
    return this.operations.run(new Link(inputOf(query, body, { subscription_id }), API_CALLER));
  }

  @Delete('links/:subscription_id')
  @Describe('Record that a subscription has no account', { query: DryRunInput })
  unlink(
    @Param('subscription_id') subscription_id: string,
    @Query() query: object,
    @Body() body: unknown,
  ): Promise<object> {
    return this.operations.run(new Unlink(inputOf(query, body, { subscription_id }), API_CALLER));
  }

  @Post('links/from-csv')
  @Describe('Link every row of a CSV file, or none', { body: LinkCsvInput })
  linkCsv(@Query() query: object, @Body() body: unknown): Promise<object> {
    return this.operations.run(new LinkCsv(inputOf(query, body), API_CALLER));
  }

  @Post('links/from-custom-data')
  @Describe('Link those with no account by a key of custom_data', { body: LinkCustomDataInput })
  linkCustomData(@Query() query: object, @Body() body: unknown): Promise<object> {
    return this.operations.run(new LinkCustomData(inputOf(query, body), API_CALLER));
  }

  @Post('grants')
  @Describe('Give an account a plan by hand', { body: GrantInput })
  grant(@Query() query: object, @Body() body: unknown): Promise<object> {
    return this.operations.run(new Grant(inputOf(query, body), API_CALLER));
  }

  @Delete('grants')
  @Describe("End an account's grants now", { query: RevokeInput })
  revoke(@Query() query: object, @Body() body: unknown): Promise<object> {
    return this.operations.run(new Revoke(inputOf(query, body), API_CALLER));
  }
}
