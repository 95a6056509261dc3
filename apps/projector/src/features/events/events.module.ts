import { Module } from '@nestjs/common';
import { EventsController } from './events.controller.js';
import { ListEventsHandler } from './list-events.query.js';
import { ShowEventHandler } from './show-event.query.js';

export * from './list-events.query.js';
export * from './show-event.query.js';

/** Reading the log. */
@Module({ controllers: [EventsController], providers: [ListEventsHandler, ShowEventHandler] })
export class EventsModule {}
