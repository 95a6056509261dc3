import { Delete, Post } from '@nestjs/common';
import { API_CALLER } from '../../operation/caller.js';
import { Operations } from '../../operation/operations.js';
import { AdminRoutes, Describe, Input } from '../../operation/routes.js';
import { Grant, Granted, GrantInput } from './grant.command.js';
import { Revoke, Revoked, RevokeInput } from './revoke.command.js';

@AdminRoutes()
export class GrantsController {
  constructor(private readonly operations: Operations) {}

  @Post('grants')
  @Describe('Give an account a plan by hand', Granted)
  grant(@Input() input: GrantInput): Promise<Granted> {
    return this.operations.run(new Grant(input, API_CALLER));
  }

  @Delete('grants')
  @Describe("End an account's grants now", Revoked)
  revoke(@Input() input: RevokeInput): Promise<Revoked> {
    return this.operations.run(new Revoke(input, API_CALLER));
  }
}
