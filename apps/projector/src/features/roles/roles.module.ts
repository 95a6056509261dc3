import { Module } from '@nestjs/common';
import { PermitHandler } from './permit.command.js';

export * from './permit.command.js';

/** The rights of database roles. */
@Module({ providers: [PermitHandler] })
export class RolesModule {}
