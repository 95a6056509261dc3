import { availableParallelism, cpus, loadavg, release, totalmem, type } from 'node:os';
import type { Lab } from '../lab/lab.js';

const SETTINGS = ['server_version', 'fsync', 'synchronous_commit', 'shared_buffers'];

export async function printMachine({ server, options }: Lab): Promise<void> {
  const settings = await server.query<{ text: string }>(
    "SELECT name || ' ' || current_setting(name) AS text FROM unnest($1::text[]) AS name",
    [SETTINGS],
  );
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  const lines = [
    `${availableParallelism()} cores of ${cpus()[0]?.model}, ${memory}, ${type()} ${release()}`,
    `Node.js ${process.version}. PostgreSQL: ${settings.map(({ text }) => text).join(', ')}`,
    `Scale ${options.scale}, rounds ${options.rounds}, load average ${loadavg()[0]} at the start`,
    ...(options.profile ? ['The profiler is on, and slows the product'] : []),
  ];
  console.log(`${lines.map((line) => `- ${line}.`).join('\n')}\n`);
}
