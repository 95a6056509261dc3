import { Module } from '@nestjs/common';
import { SiteController } from './site.controller.js';

/** What the site asks over HTTP. */
@Module({ controllers: [SiteController] })
export class SiteModule {}
