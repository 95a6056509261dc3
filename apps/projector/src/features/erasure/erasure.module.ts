import { Module } from '@nestjs/common';
import { EraseHandler } from './erase.command.js';
import { ErasureController } from './erasure.controller.js';
import { ExportLogHandler } from './export-log.query.js';

export * from './erase.command.js';
export * from './export-log.query.js';

/** A customer's personal data: its export and its removal. */
@Module({ controllers: [ErasureController], providers: [EraseHandler, ExportLogHandler] })
export class ErasureModule {}
