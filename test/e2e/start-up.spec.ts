import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { scratchFolder } from '../support/clean-up.js';
import { runCommand } from '../support/command.js';
import { createDatabase } from '../support/database.js';
import { variablesFor } from '../support/open-ledger.js';

/** V8's record of coverage names every file that a process loaded. */
async function filesLoadedBy(args, variables = {}) {
  const folder = scratchFolder();
  const { code } = await runCommand(args, { ...variables, NODE_V8_COVERAGE: folder });
  const { result } = JSON.parse(readFileSync(join(folder, readdirSync(folder)[0]), 'utf8'));
  const files = result.map(({ url }) => url).filter((url) => url.startsWith('file:'));
  const packages = files.flatMap((url) => url.match(/.*node_modules\/([^/]+)/)?.[1] ?? []);
  const hasCommands = files.some((url) => url.endsWith('/cli/commands/index.js'));
  return { code, packages: [...new Set(packages)], hasCommands };
}

test('help loads no command, and no package but the parser', async () => {
  expect(await filesLoadedBy(['--help'])).toEqual({
    code: 0,
    packages: ['commander'],
    hasCommands: false,
  });
});

test('a command finds every other package in the bundle', async () => {
  expect(await filesLoadedBy(['status'], variablesFor(await createDatabase()))).toEqual({
    code: 3,
    packages: ['commander'],
    hasCommands: true,
  });
});

test("the bundle has its packages' licences beside it", () => {
  const file = new URL('../../dist/cli/commands/THIRD-PARTY-LICENSES.txt', import.meta.url);
  expect(readFileSync(file, 'utf8')).toMatch(/^typeorm \S+ \(MIT\)\n\n[^]{0,80}Copyright/m);
});
