import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach } from '@jest/globals';

const steps = [];

afterEach(async () => {
  while (steps.length > 0) await steps.pop()();
});

/** Runs `step` when the current test ends, latest first. */
export function defer(step) {
  steps.push(step);
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'paddle-ledger-'));
  defer(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function scratchFile(name, content) {
  const file = join(scratchFolder(), name);
  writeFileSync(file, content);
  return file;
}
