import { Module } from '@nestjs/common';
import { Answers } from './answers.js';
import { SiteController } from './site.controller.js';

/** What the site asks over HTTP. */
@Module({ controllers: [SiteController], providers: [Answers] })
export class SiteModule {}
