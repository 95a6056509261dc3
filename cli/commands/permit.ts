import { Argument, type Command } from 'commander';
import { PARTS, Permit, type Permitted } from '#projector';
import { run } from '../shared/context.js';
import { type JsonOption, print, report } from '../shared/output.js';

export function addPermit(program: Command): void {
  program
    .command('permit')
    .description('give a database role just what the site or the webhook app needs')
    .addArgument(new Argument('<part>').choices(PARTS))
    .argument('<role>')
    .option('--json', 'print JSON')
    .action(async (part: string, role: string, options: JsonOption) => {
      report(options, await run((caller) => new Permit({ part, role }, caller)), printRights);
    });
}

function printRights({ role, reads, calls, can_read_log }: Permitted): void {
  print(`${role} may read ${reads.join(', ')}, and call ${calls.join(', ')}.`);
  if (can_read_log) print('It could already read the log. A role of its own would be safer.');
}
