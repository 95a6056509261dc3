#!/usr/bin/env node
import { CommanderError } from 'commander';
import { EXIT, runMain } from '#infra/app/run-main';
import { withAdvice } from '#projector';
import { COMMAND_ADVICE } from './advice.js';
import { createProgram } from './program.js';

// A reader that has seen enough, such as `head`, is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

/** Commander has printed what there is to say. */
function endOnUsage(error: unknown): void {
  if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.wrongUsage;
}

await runMain(
  () => createProgram().parseAsync().catch(endOnUsage),
  (error) => withAdvice(error, COMMAND_ADVICE),
);
