import { Body, Delete, Get, Param, Put, Query } from '@nestjs/common';
import { Operations } from '../admin/operations.js';
import { AdminRoutes, API_CALLER, Describe, inputOf, type Schema } from '../api/routes.js';
import { ApplyCatalog } from './apply-catalog.command.js';
import { CatalogEditInput } from './catalog-editor.js';
import { MapPrice, MapPriceInput } from './map-price.command.js';
import { ShowCatalog } from './show-catalog.query.js';
import { UnmapPrice } from './unmap-price.command.js';

const IDS: Schema = { type: 'array', items: { type: 'string' } };
const PLAN: Schema = { type: 'object', properties: { prices: IDS, products: IDS } };
const DOCUMENT: Schema = {
  type: 'object',
  required: ['plans'],
  properties: { plans: { type: 'object', additionalProperties: PLAN } },
};

@AdminRoutes()
export class CatalogController {
  constructor(private readonly operations: Operations) {}

  @Get('catalog')
  @Describe('The catalog', { result: DOCUMENT })
  show(): Promise<object> {
    return this.operations.run(new ShowCatalog());
  }

  @Put('catalog')
  @Describe('Replace the catalog, and replay', { query: CatalogEditInput, body: DOCUMENT })
  apply(@Query() query: object, @Body() body: unknown): Promise<object> {
    return this.operations.run(new ApplyCatalog(body, query, API_CALLER));
  }

  @Put('catalog/:paddle_id')
  @Describe('Map a price or product, and replay', { body: MapPriceInput, path: ['paddle_id'] })
  map(
    @Param('paddle_id') paddle_id: string,
    @Query() query: object,
    @Body() body: unknown,
  ): Promise<object> {
    return this.operations.run(new MapPrice(inputOf(query, body, { paddle_id }), API_CALLER));
  }

  @Delete('catalog/:paddle_id')
  @Describe('Remove a mapping, and replay', { query: CatalogEditInput })
  unmap(
    @Param('paddle_id') paddle_id: string,
    @Query() query: object,
    @Body() body: unknown,
  ): Promise<object> {
    return this.operations.run(new UnmapPrice(inputOf(query, body, { paddle_id }), API_CALLER));
  }
}
