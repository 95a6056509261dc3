import { Body, Post, Query } from '@nestjs/common';
import { DryRunInput } from '../admin/inputs.js';
import { Operations } from '../admin/operations.js';
import { AdminRoutes, API_CALLER, Describe, inputOf } from '../api/routes.js';
import { Replay, ReplayInput } from './replay.command.js';
import { Reproject } from './reproject.command.js';

@AdminRoutes()
export class ProjectionController {
  constructor(private readonly operations: Operations) {}

  @Post('replays')
  @Describe('Replay events from the log', { body: ReplayInput })
  replay(@Query() query: object, @Body() body: unknown): Promise<object> {
    return this.operations.run(new Replay(inputOf(query, body), API_CALLER));
  }

  @Post('reprojections')
  @Describe('Rebuild the projection from the log', { body: DryRunInput })
  reproject(@Query() query: object, @Body() body: unknown): Promise<object> {
    return this.operations.run(new Reproject(inputOf(query, body), API_CALLER));
  }
}
