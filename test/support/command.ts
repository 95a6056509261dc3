import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { defer, scratchFolder } from './clean-up.js';

/** Starts the built command, in an empty folder and with no settings but these. */
export function spawnCommand(args, variables, entry = 'cli/main.js') {
  const main = fileURLToPath(new URL(`../../dist/${entry}`, import.meta.url));
  const child = spawn(process.execPath, [main, ...args], {
    cwd: scratchFolder(),
    env: { PATH: process.env.PATH, TZ: process.env.TZ, ...variables },
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  defer(() => {
    child.kill('SIGKILL');
    return ended;
  });
  return { child, output, ended };
}

/** Runs the built command to its end, and gives `{ code, stdout, stderr }`. */
export const runCommand = (args, variables) => spawnCommand(args, variables).ended;
