import { Module } from '@nestjs/common';
import { ListSubscriptionsHandler } from './list-subscriptions.query.js';
import { SubscriptionsController } from './subscriptions.controller.js';

export * from './list-subscriptions.query.js';

/** Reading the subscriptions. */
@Module({ controllers: [SubscriptionsController], providers: [ListSubscriptionsHandler] })
export class SubscriptionsModule {}
