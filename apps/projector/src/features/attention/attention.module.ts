import { Module } from '@nestjs/common';
import { AttentionController } from './attention.controller.js';
import { DescribePriceHandler } from './describe-price.query.js';
import { DismissHandler } from './dismiss.command.js';
import { ListAttentionHandler } from './list-attention.query.js';

export * from './attention-item.js';
export * from './dismiss.command.js';
export * from './list-attention.query.js';

/** What the ledger cannot decide by itself. */
@Module({
  controllers: [AttentionController],
  providers: [DescribePriceHandler, DismissHandler, ListAttentionHandler],
})
export class AttentionModule {}
