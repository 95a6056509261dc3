import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { IsOptional, Matches } from 'class-validator';
import type { Instant } from '#domain/instant';
import { Database } from '#infra/database/database';
import { AdminQuery } from './operation.js';
import { type Page, PageInput, pageOf } from './paging.js';

export class ListActionsInput extends PageInput {
  @IsOptional()
  @Matches(/^\d{1,15}$/, { message: '$property must be the position of an action.' })
  override after?: string = undefined;
}

interface AdminAction {
  position: number;
  acted_at: Instant;
  actor: string;
  action: string;
  detail: object;
}

/** The record of admin actions, newest first. */
export class ListActions extends AdminQuery<ListActionsInput, Page<AdminAction>>(
  ListActionsInput,
) {}

@QueryHandler(ListActions)
export class ListActionsHandler implements IQueryHandler<ListActions> {
  constructor(private readonly database: Database) {}

  async execute({ input: { after, limit } }: ListActions): Promise<Page<AdminAction>> {
    const rows = await this.database.query<AdminAction>(
      `SELECT * FROM paddle.admin_actions WHERE $1::bigint IS NULL OR position < $1
       ORDER BY position DESC LIMIT $2`,
      [after, limit + 1],
    );
    return pageOf(rows, limit, (row) => String(row.position));
  }
}
