import { createRequire } from 'node:module';
import { Command } from 'commander';
import { addLook } from './usage/look.js';
import { addMend } from './usage/mend.js';
import { addPersonalData } from './usage/personal-data.js';
import { refuseRepeats } from './usage/refuse-repeats.js';
import { addRun } from './usage/run.js';

/** Every command with its arguments and options. The code of one is loaded only when it runs. */
export function createProgram(): Command {
  const { version, description } = createRequire(import.meta.url)('../../package.json') as {
    version: string;
    description: string;
  };
  const program = new Command('paddle-ledger')
    .description(description)
    .version(version)
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();

  addRun(program.commandsGroup('Run:'));
  addLook(program.commandsGroup('Look:'));
  addMend(program.commandsGroup('Mend:'));
  addPersonalData(program.commandsGroup('Personal data:'));
  refuseRepeats(program);
  return program;
}
