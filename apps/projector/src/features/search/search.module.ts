import { Module } from '@nestjs/common';
import { FindIdHandler } from './find-id.query.js';

/** Finds what an id names. */
@Module({ providers: [FindIdHandler] })
export class SearchModule {}
