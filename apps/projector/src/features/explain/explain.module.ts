import { Module } from '@nestjs/common';
import { ExplainController } from './explain.controller.js';
import { ExplainHandler } from './explain.query.js';
import { ShowBackgroundHandler } from './show-background.query.js';

export * from './explain.query.js';
export * from './explanation.js';
export { wordGap } from './wording.js';

/** Why someone has access or not. */
@Module({ controllers: [ExplainController], providers: [ExplainHandler, ShowBackgroundHandler] })
export class ExplainModule {}
