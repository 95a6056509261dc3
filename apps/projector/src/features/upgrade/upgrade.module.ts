import { Module } from '@nestjs/common';
import { Upgrade } from './upgrade.js';

/** Brings the tables up to a new version by itself. */
@Module({ providers: [Upgrade] })
export class UpgradeModule {}
