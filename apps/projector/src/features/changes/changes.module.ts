import { Module } from '@nestjs/common';
import { Pusher } from './pusher.js';

/** Pushes the change feed to the site. */
@Module({ providers: [Pusher] })
export class ChangesModule {}
