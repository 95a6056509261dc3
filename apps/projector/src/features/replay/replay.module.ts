import { Module } from '@nestjs/common';
import { RelabelHandler } from './relabel.command.js';
import { ReplayHandler } from './replay.command.js';
import { ReplayController } from './replay.controller.js';
import { ReprojectHandler } from './reproject.command.js';
import { RunningReprojections } from './running-reprojections.js';
import { FindUnfinishedReprojectionHandler } from './unfinished-reprojection.query.js';

export * from './relabel.command.js';
export * from './replay.command.js';
export * from './reproject.command.js';
export * from './unfinished-reprojection.query.js';

/** Refolds from the log at an admin's word. */
@Module({
  controllers: [ReplayController],
  providers: [
    FindUnfinishedReprojectionHandler,
    RelabelHandler,
    ReplayHandler,
    ReprojectHandler,
    RunningReprojections,
  ],
})
export class ReplayModule {}
