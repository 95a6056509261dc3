import { type IQueryHandler, Query, QueryHandler } from '@nestjs/cqrs';
import type { Catalog } from '#domain/catalog';
import type { Sql } from '#infra/database/connection';
import { Database } from '#infra/database/database';
import { type CatalogDocument, documentOf } from './catalog-document.js';

export class ShowCatalog extends Query<CatalogDocument> {}

@QueryHandler(ShowCatalog)
export class ShowCatalogHandler implements IQueryHandler<ShowCatalog> {
  constructor(private readonly database: Database) {}

  async execute(): Promise<CatalogDocument> {
    return documentOf(await readCatalog(this.database));
  }
}

export async function readCatalog(sql: Sql): Promise<Catalog> {
  const rows = await sql.query<{ paddle_id: string; plan: string }>(
    'SELECT paddle_id, plan FROM paddle.catalog ORDER BY plan, paddle_id',
  );
  return new Map(rows.map((row) => [row.paddle_id, row.plan]));
}
