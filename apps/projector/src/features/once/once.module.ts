import { Module } from '@nestjs/common';
import { KeyExpiry } from './key-expiry.js';

/** Requests that act once, however often they are sent. */
@Module({ providers: [KeyExpiry] })
export class OnceModule {}
