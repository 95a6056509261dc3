import { Get } from '@nestjs/common';
import { Operations } from '../../operation/operations.js';
import { type Page, pageShape } from '../../operation/paging.js';
import { AdminRoutes, Describe, Input } from '../../operation/routes.js';
import { EventDetail, EventSummary } from './find-event.js';
import { ListEvents, ListEventsInput } from './list-events.query.js';
import { ShowEvent, ShowEventInput } from './show-event.query.js';

@AdminRoutes()
export class EventsController {
  constructor(private readonly operations: Operations) {}

  @Get('events')
  @Describe("The log with each event's state, newest first", pageShape(EventSummary))
  list(@Input() input: ListEventsInput): Promise<Page<EventSummary>> {
    return this.operations.run(new ListEvents(input));
  }

  @Get('events/:event_id')
  @Describe('One event, with its body as it came', EventDetail)
  show(@Input() input: ShowEventInput): Promise<EventDetail> {
    return this.operations.run(new ShowEvent(input));
  }
}
