#!/usr/bin/env node
import { CommanderError } from 'commander';
import { DatabaseUnavailable } from '#infra/database/faults';
import { InvalidInput, UserError } from '#infra/errors';
import { EXIT, printable } from './output.js';
import { createProgram } from './program.js';

// A reader that has seen enough, such as `head`, is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.wrongUsage;
  } else {
    const isExpected = error instanceof UserError || error instanceof DatabaseUnavailable;
    console.error(isExpected ? error.message.split('\n').map(printable).join('\n') : error);
    process.exitCode = error instanceof InvalidInput ? EXIT.wrongUsage : EXIT.failed;
  }
}
