import { createRequire } from 'node:module';
import { Command } from 'commander';
import { addCatalog } from './commands/catalog.js';
import { addConnect } from './commands/connect.js';
import { addDatabase } from './commands/database.js';
import { addDemo } from './commands/demo.js';
import { addDismiss } from './commands/dismiss.js';
import { addErasure } from './commands/erasure.js';
import { addExplain } from './commands/explain.js';
import { addGrant } from './commands/grant.js';
import { addLink } from './commands/link.js';
import { addLists } from './commands/lists.js';
import { addPermit } from './commands/permit.js';
import { addReconcile } from './commands/reconcile.js';
import { addReplay } from './commands/replay.js';
import { addSearch } from './commands/search.js';
import { addSend } from './commands/send.js';
import { addSimulate } from './commands/simulate.js';
import { addStart } from './commands/start.js';
import { addStatus } from './commands/status.js';
import { refuseRepeats } from './shared/refuse-repeats.js';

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

  program.commandsGroup('Run:');
  addStart(program);
  addDemo(program);
  addSimulate(program);
  addSend(program);
  addConnect(program);
  addDatabase(program);
  addPermit(program);

  program.commandsGroup('Look:');
  addStatus(program);
  addSearch(program);
  addLists(program);
  addExplain(program);

  program.commandsGroup('Mend:');
  addCatalog(program);
  addReplay(program);
  addReconcile(program);
  addLink(program);
  addGrant(program);
  addDismiss(program);

  program.commandsGroup('Personal data:');
  addErasure(program);

  refuseRepeats(program);
  return program;
}
