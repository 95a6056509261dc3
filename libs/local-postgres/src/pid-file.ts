import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from './files.js';
import { liveProcess } from './processes.js';

interface RunningServer {
  pid: number;
  port: number;
  /** False while it starts, recovers or stops. */
  ready: boolean;
}

const MARK = 'paddle_ledger.folder';

/**
 * A setting for the server's command line that ties the process to its data. A pid file alone
 * proves nothing: ids are reused after a crash, and a copy of the folder has the same file.
 */
export function markOf(dataPath: string): string {
  const { dev, ino } = statSync(dataPath, { bigint: true });
  return `${MARK}=${dev}:${ino}:`;
}

export function runningServer(dataPath: string): RunningServer | undefined {
  const { commandLine, ...server } = readPidFile(dataPath);
  return commandLine?.includes(markOf(dataPath)) ? server : undefined;
}

/**
 * Removes a pid file that names no running server. PostgreSQL would refuse to start while any
 * process has that id, even an unrelated one or a zombie.
 */
export function removeStalePidFile(dataPath: string): void {
  const { commandLine = '' } = readPidFile(dataPath);
  const startedByHand = /(^|\/)postgres( |$)/.test(commandLine) && !commandLine.includes(MARK);
  if (startedByHand || commandLine.includes(markOf(dataPath))) return;
  rmSync(join(dataPath, 'postmaster.pid'), { force: true });
}

function readPidFile(dataPath: string): RunningServer & { commandLine?: string } {
  const lines = readIfPresent(join(dataPath, 'postmaster.pid'))?.split('\n') ?? [];
  const [pid, port, status] = [Number(lines[0]), Number(lines[3]), lines[7]?.trim()];
  const ready = status === 'ready' || status === 'standby';
  return { pid, port, ready, commandLine: liveProcess(pid)?.commandLine };
}
