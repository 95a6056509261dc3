import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail, root, run, say } from './shell.js';

const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined);

function matchLockFile() {
  const { packages } = readJson(join(root, 'package-lock.json'));
  return Object.entries(packages).every(([path, { version, optional }]) => {
    const installed = readJson(join(root, path, 'package.json'));
    return installed ? !path || installed.version === version : optional;
  });
}

export function ensureDependencies() {
  if (matchLockFile()) return;
  say('Installing dependencies.');
  // Without scripts, `prepare` does not build a second time. The other flags undo what an outer
  // `npm install --global`, `npm pack --dry-run` or NODE_ENV=production passes down.
  const flags = '--ignore-scripts --include=dev --no-global --no-dry-run --no-audit --no-fund';
  if (!run(['npm', 'ci', ...flags.split(' '), '--loglevel=error'])) {
    fail('The dependencies could not be installed. Mend the cause above and try again.');
  }
}
