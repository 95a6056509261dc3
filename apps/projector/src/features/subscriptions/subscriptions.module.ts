import { Module } from '@nestjs/common';
import { ListSubscriptionsHandler } from './list-subscriptions.query.js';
import { ShowCustomDataHandler } from './show-custom-data.query.js';
import { SubscriptionsController } from './subscriptions.controller.js';

export * from './list-subscriptions.query.js';

/** Reading the subscriptions. */
@Module({
  controllers: [SubscriptionsController],
  providers: [ListSubscriptionsHandler, ShowCustomDataHandler],
})
export class SubscriptionsModule {}
