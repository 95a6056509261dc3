import { type IQueryHandler, Query, QueryHandler } from '@nestjs/cqrs';
import { Database } from '#infra/database/database';
import type { AdminAction } from '../actions/admin-action.entity.js';

export type Begun = Pick<AdminAction, 'acted_at' | 'actor'>;

/** The last reprojection to begin, unless one has finished since. It may still be running. */
export class FindUnfinishedReprojection extends Query<Begun | null> {}

@QueryHandler(FindUnfinishedReprojection)
export class FindUnfinishedReprojectionHandler implements IQueryHandler<FindUnfinishedReprojection> {
  constructor(private readonly database: Database) {}

  async execute(): Promise<Begun | null> {
    const [begun] = await this.database.query<Begun>(`
      SELECT acted_at, actor FROM (
        SELECT * FROM paddle.admin_actions WHERE action IN ('reproject', 'reproject_finished')
        ORDER BY position DESC LIMIT 1
      ) last WHERE action = 'reproject'`);
    return begun ?? null;
  }
}
