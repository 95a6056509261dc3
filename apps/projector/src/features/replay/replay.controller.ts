import { Post } from '@nestjs/common';
import { API_CALLER } from '../../operation/caller.js';
import { ConsentInput } from '../../operation/consent.js';
import { Operations } from '../../operation/operations.js';
import { AdminRoutes, Describe, Input } from '../../operation/routes.js';
import { Replay, Replayed, ReplayInput } from './replay.command.js';
import { Reproject, Reprojection } from './reproject.command.js';

@AdminRoutes()
export class ReplayController {
  constructor(private readonly operations: Operations) {}

  @Post('replays')
  @Describe('Replay events from the log', Replayed)
  replay(@Input() input: ReplayInput): Promise<Replayed> {
    return this.operations.run(new Replay(input, API_CALLER));
  }

  @Post('reprojections')
  @Describe('Rebuild the projection from the log', Reprojection)
  reproject(@Input() input: ConsentInput): Promise<Reprojection> {
    return this.operations.run(new Reproject(input, API_CALLER));
  }
}
