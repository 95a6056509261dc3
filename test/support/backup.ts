import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { promisify } from 'node:util';
import { findBinDir } from '#local-postgres/binaries';
import { scratchFolder } from './clean-up.js';

const MANUAL = readFileSync(new URL('../../docs/operations.md', import.meta.url), 'utf8');

/** Takes a backup, and gives the function that restores it, each by the manual's own command. */
export async function backUp(url) {
  const cwd = scratchFolder();
  const PATH = [findBinDir(), process.env.PATH].join(delimiter);
  const run = (program, DATABASE_URL, options = '') => {
    const [command] = MANUAL.match(new RegExp(`^${program} .*`, 'm'));
    const script = command.replace(program, `${program} ${options}`);
    return promisify(execFile)('sh', ['-c', script], { cwd, env: { PATH, DATABASE_URL } });
  };
  await run('pg_dump', url);
  return (targetUrl, options?) => run('pg_restore', targetUrl, options);
}
