import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { LessThan } from 'typeorm';
import { Database } from '#infra/database/database';
import { AdminQuery } from '../../operation/operation.js';
import { type Page, pageOf, PositionPageInput } from '../../operation/paging.js';
import { AdminAction } from './admin-action.entity.js';

export class ListActionsInput extends PositionPageInput {}

/** The record of admin actions, newest first. */
export class ListActions extends AdminQuery<ListActionsInput, Page<AdminAction>>(
  ListActionsInput,
) {}

@QueryHandler(ListActions)
export class ListActionsHandler implements IQueryHandler<ListActions> {
  constructor(private readonly database: Database) {}

  async execute({ input: { after, limit } }: ListActions): Promise<Page<AdminAction>> {
    const where = after ? { position: LessThan(Number(after)) } : {};
    const rows = await this.database.with(AdminAction, (actions) =>
      actions.find({ where, order: { position: 'DESC' }, take: limit + 1 }),
    );
    return pageOf(rows, limit, (row) => String(row.position));
  }
}
