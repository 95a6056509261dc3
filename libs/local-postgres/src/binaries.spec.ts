import { afterAll, describe, expect, it } from '@jest/globals';
import { chmodSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findBinDir } from './binaries.js';

describe('finding PostgreSQL', () => {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), 'paddle-ledger-')));
  chmodSync(parent, 0o755);
  afterAll(() => rmSync(parent, { recursive: true }));

  function installation(version: string, programs = ['postgres', 'initdb']) {
    const binDir = join(parent, version);
    mkdirSync(binDir);
    chmodSync(binDir, 0o755);
    for (const program of programs) {
      writeFileSync(join(binDir, program), `#!/bin/sh\necho "${program} (PostgreSQL) ${version}"`);
      chmodSync(join(binDir, program), 0o755);
    }
    return binDir;
  }

  const clientOnly = installation('18.0', ['psql']);
  const [v14, v17, v15] = [installation('14.9'), installation('17beta1'), installation('15.4')];
  const binDirs = [clientOnly, v14, v17, v15];

  it('takes the first supported server for new data', () => {
    expect(findBinDir({ binDirs })).toBe(v17);
  });

  it('takes the version that existing data belongs to', () => {
    expect(findBinDir({ binDirs, major: 15 })).toBe(v15);
  });

  it('says what it passed over and what to run', () => {
    expect(() => findBinDir({ binDirs: [clientOnly, v14] })).toThrow(
      /15 or newer.* is version 14\..*install it with:\n.*postgresql/s,
    );
  });
});
