import { NestFactory } from '@nestjs/core';
import { type Infra, InfraModule } from '#infra/app/infra.module';
import { Operations } from './admin/operations.js';
import { OperationsModule } from './operations.module.js';

/** The admin's operations on an open database, with no server and no background work. */
export async function openOperations(infra: Infra): Promise<Operations> {
  const root = InfraModule.around(OperationsModule, infra);
  const context = await NestFactory.createApplicationContext(root, {
    logger: ['error'],
    abortOnError: false,
  });
  return context.get(Operations);
}
