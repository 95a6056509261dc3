import { Readable } from 'node:stream';
import { Body, Get, Post, Query, StreamableFile } from '@nestjs/common';
import { ApiProduces } from '@nestjs/swagger';
import { Operations } from '../admin/operations.js';
import { AdminRoutes, API_CALLER, Describe, inputOf } from '../api/routes.js';
import { Erase, EraseInput } from './erase.command.js';
import { ExportLog, ExportLogInput } from './export-log.query.js';

const JSON_LINES = 'application/x-ndjson';

@AdminRoutes()
export class ErasureController {
  constructor(private readonly operations: Operations) {}

  @Post('erasures')
  @Describe("Remove a customer's personal data", { body: EraseInput })
  erase(@Query() query: object, @Body() body: unknown): Promise<object> {
    return this.operations.run(new Erase(inputOf(query, body), API_CALLER));
  }

  @Get('export')
  @ApiProduces(JSON_LINES)
  @Describe("The log, or one customer's part, as JSON Lines", {
    query: ExportLogInput,
    result: { type: 'string' },
  })
  async export(@Query() query: object): Promise<StreamableFile> {
    const lines = await this.operations.run(new ExportLog(query));
    return new StreamableFile(Readable.from(lines, { objectMode: false }), { type: JSON_LINES });
  }
}
