import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { runCommand } from '../lab/callers.js';
import type { Lab } from '../lab/lab.js';
import { createLedger } from '../lab/ledger.js';
import { variablesFor } from '../lab/processes.js';
import { typicalMs } from '../lab/timing.js';
import { atMost, figure, printTable } from '../report/tables.js';

const HELP_TARGET = 4;
const UNVERIFIED = 3;

/** What a command costs before it has any work, against a Node that does nothing. */
export async function printStartUp(lab: Lab): Promise<void> {
  const env = variablesFor(await createLedger(lab));
  const time = (work: () => Promise<unknown>): Promise<number> =>
    typicalMs(work, 3 * lab.options.rounds);
  const node = await time(() => promisify(execFile)(process.execPath, ['-e', '0'], { env }));
  const help = await time(() => runCommand(lab, env, ['--help']));
  const status = await time(() => runCommand(lab, env, ['status'], [UNVERIFIED]));

  const [, ...judged] = atMost('--help', HELP_TARGET, help / node);
  printTable(
    ['start-up', 'ms', 'Target', 'Measured', 'Result'],
    [
      ['`node -e 0`', node, '', '', ''],
      ['`--help`', help, ...judged],
      ['`status`, on an empty ledger', status, '', `${figure(status / node)}x`, ''],
    ],
  );
}
