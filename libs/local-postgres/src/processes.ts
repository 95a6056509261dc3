import { spawnSync } from 'node:child_process';
import { readIfPresent } from './files.js';

interface LiveProcess {
  /** When it started, which tells it from a later process that is given the same id. */
  birth: string;
  commandLine: string;
}

/** Undefined once the process has ended, even if its parent has yet to collect it. */
export function liveProcess(pid: number): LiveProcess | undefined {
  if (!Number.isInteger(pid) || pid <= 0) return undefined;
  return process.platform === 'linux' ? fromProc(pid) : fromPs(pid);
}

function fromProc(pid: number): LiveProcess | undefined {
  const stat = readIfPresent(`/proc/${pid}/stat`);
  if (!stat) return undefined;
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, startTicks] = [fields[0], fields[19]];
  if (state === 'Z') return undefined;
  return {
    birth: `${readIfPresent('/proc/sys/kernel/random/boot_id')?.trim()} ${startTicks}`,
    commandLine: readIfPresent(`/proc/${pid}/cmdline`)?.replaceAll('\0', ' ') ?? '',
  };
}

function fromPs(pid: number): LiveProcess | undefined {
  const { stdout } = spawnSync('/bin/ps', ['-ww', '-o', 'state=,lstart=,command=', `-p${pid}`], {
    encoding: 'utf8',
    env: { LC_ALL: 'C', TZ: 'UTC' },
  });
  const [state, ...words] = stdout.trim().split(/\s+/);
  if (!state || state.startsWith('Z')) return undefined;
  return { birth: words.slice(0, 5).join(' '), commandLine: words.slice(5).join(' ') };
}
