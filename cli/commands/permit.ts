import { Permit, type Permitted } from '#projector';
import { run } from '../shared/context.js';
import { type JsonOption, print, report } from '../shared/output.js';

export async function permit(part: string, role: string, options: JsonOption): Promise<void> {
  report(options, await run((caller) => new Permit({ part, role }, caller)), printRights);
}

function printRights({ role, reads, calls, can_read_log }: Permitted): void {
  print(`${role} may read ${reads.join(', ')}, and call ${calls.join(', ')}.`);
  if (can_read_log) print('It could already read the log. A role of its own would be safer.');
}
