import { Module } from '@nestjs/common';
import { ActionsController } from './actions.controller.js';
import { ListActionsHandler } from './list-actions.query.js';

export * from './list-actions.query.js';
export * from './word-action.js';

/** The append-only record of what admins did. */
@Module({ controllers: [ActionsController], providers: [ListActionsHandler] })
export class ActionsModule {}
