import { type IQueryHandler, Query, QueryHandler } from '@nestjs/cqrs';
import { Database } from '#infra/database/database';
import { type CatalogDocument, documentOf } from './catalog-document.js';
import { readCatalog } from './stored-catalog.js';

export class ShowCatalog extends Query<CatalogDocument> {}

@QueryHandler(ShowCatalog)
export class ShowCatalogHandler implements IQueryHandler<ShowCatalog> {
  constructor(private readonly database: Database) {}

  async execute(): Promise<CatalogDocument> {
    return documentOf(await this.database.transaction(readCatalog, { isReadOnly: true }));
  }
}
