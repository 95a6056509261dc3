import { Body, Delete, Get, Put, Query } from '@nestjs/common';
import { API_CALLER } from '../../operation/caller.js';
import { Operations } from '../../operation/operations.js';
import { AdminRoutes, Describe, Input, VALIDATED } from '../../operation/routes.js';
import { Is, TEXTS } from '../../operation/shapes.js';
import { ApplyCatalog } from './apply-catalog.command.js';
import { CatalogDocument } from './catalog-document.js';
import { CatalogEditInput } from './catalog-editor.js';
import { CatalogReport } from './catalog-report.js';
import { MapPrice, MapPriceInput } from './map-price.command.js';
import { ShowCatalog } from './show-catalog.query.js';
import { UnmapPrice, UnmapPriceInput } from './unmap-price.command.js';

/** A request may leave either list out. */
const DOCUMENT = Is.record<{ plans: Record<string, { prices?: string[]; products?: string[] }> }>({
  plans: Is.mapOf(
    Is.record<{ prices?: string[]; products?: string[] }>({
      prices: Is.optional(TEXTS),
      products: Is.optional(TEXTS),
    }),
  ),
});

@AdminRoutes()
export class CatalogController {
  constructor(private readonly operations: Operations) {}

  @Get('catalog')
  @Describe('The catalog', CatalogDocument)
  show(): Promise<CatalogDocument> {
    return this.operations.run(new ShowCatalog());
  }

  @Put('catalog')
  @Describe('Replace the catalog, and replay', CatalogReport, { document: DOCUMENT })
  apply(
    @Query(VALIDATED) options: CatalogEditInput,
    @Body() document: Partial<CatalogDocument>,
  ): Promise<CatalogReport> {
    return this.operations.run(new ApplyCatalog(document, options, API_CALLER));
  }

  @Put('catalog/:paddle_id')
  @Describe('Map a price or product, and replay', CatalogReport)
  map(@Input() input: MapPriceInput): Promise<CatalogReport> {
    return this.operations.run(new MapPrice(input, API_CALLER));
  }

  @Delete('catalog/:paddle_id')
  @Describe('Remove a mapping, and replay', CatalogReport)
  unmap(@Input() input: UnmapPriceInput): Promise<CatalogReport> {
    return this.operations.run(new UnmapPrice(input, API_CALLER));
  }
}
