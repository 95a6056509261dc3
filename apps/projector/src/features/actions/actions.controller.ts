import { Get } from '@nestjs/common';
import { Operations } from '../../operation/operations.js';
import { type Page, pageShape } from '../../operation/paging.js';
import { AdminRoutes, Describe, Input } from '../../operation/routes.js';
import { AdminAction } from './admin-action.entity.js';
import { ListActions, ListActionsInput } from './list-actions.query.js';

@AdminRoutes()
export class ActionsController {
  constructor(private readonly operations: Operations) {}

  @Get('actions')
  @Describe('The record of admin actions, newest first', pageShape(AdminAction))
  list(@Input() input: ListActionsInput): Promise<Page<AdminAction>> {
    return this.operations.run(new ListActions(input));
  }
}
