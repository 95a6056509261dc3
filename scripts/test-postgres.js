// Runs the tests against another PostgreSQL: `npm run test:postgres -- BIN_DIR [JEST_ARGUMENTS]`.
import { delimiter, resolve } from 'node:path';
import { findBinDir } from '#local-postgres/binaries';
import { fail, run } from './shell.js';

const [folder, ...jestArguments] = process.argv.slice(2);
if (!folder) fail('Name the folder that holds postgres: npm run test:postgres -- BIN_DIR');

// The tests would pass over an unusable folder, and quietly take the machine's own PostgreSQL.
let binDir;
try {
  binDir = findBinDir({ binDirs: [resolve(process.env.INIT_CWD ?? '.', folder)] });
} catch {
  fail(`${folder} must hold postgres and initdb, version 15 or newer, and be open to every user.`);
}

process.env.PATH = [binDir, process.env.PATH].join(delimiter);
run(['postgres', '--version']);
process.exitCode = run(['npm', 'test', '--', ...jestArguments]) ? 0 : 1;
