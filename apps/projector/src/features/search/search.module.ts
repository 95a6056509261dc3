import { Module } from '@nestjs/common';
import { SearchController } from './search.controller.js';
import { SearchHandler } from './search.query.js';

export * from './search.query.js';

/** Finds what an id, an email, an invoice number or a name belongs to. */
@Module({ controllers: [SearchController], providers: [SearchHandler] })
export class SearchModule {}
