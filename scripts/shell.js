import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const root = join(import.meta.dirname, '..');

export function say(message) {
  console.error(`paddle-ledger: ${message}`);
}

export function fail(message) {
  say(message);
  process.exit(1);
}

/** Runs a command in the checkout and tells whether it succeeded. It leaves stdout to the product. */
export function run([command, ...args]) {
  console.error(`  $ ${[command, ...args].join(' ')}`);
  const { status, signal } = spawnSync(command, args, { cwd: root, stdio: ['inherit', 2, 2] });
  if (signal) fail(`${command} was stopped by ${signal}.`);
  return status === 0;
}

/** Debian leaves /usr/sbin off an ordinary user's PATH. */
export function hasCommand(name) {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];
  return folders.some((folder) => existsSync(join(folder, name)));
}
