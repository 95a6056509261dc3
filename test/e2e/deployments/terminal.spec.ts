import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { scratchFile, scratchFolder } from '../../support/clean-up.js';
import { spawnCommand } from '../../support/command.js';
import { eventually } from '../../support/eventually.js';
import { variablesFor } from '../../support/open-ledger.js';

it('a terminal gets the URLs, the way in and the next step, and then JSON lines', async () => {
  const DATA_DIR = scratchFolder();
  const NODE_OPTIONS = `--require ${scratchFile('terminal.cjs', 'process.stdout.isTTY = true;')}`;
  const unset = { PADDLE_WEBHOOK_SECRET: '', ADMIN_TOKEN: '' };
  const { child, output, ended } = spawnCommand(
    ['start'],
    variablesFor('', { ...unset, DATA_DIR, NODE_OPTIONS, LOG_LEVEL: 'info' }),
  );
  try {
    await eventually(() => expect(output.stdout).toMatch(/Next: .*\/setup[^]*simulate/), 50_000);
    expect(output.stdout + output.stderr).not.toContain('{');
    const shown = (label) => new RegExp(`^  ${label} +(.+)`, 'm').exec(output.stdout)[1];

    expect(shown('Sign in')).toContain(join(DATA_DIR, 'admin-token'));
    const token = readFileSync(join(DATA_DIR, 'admin-token'), 'utf8');
    expect(output.stdout).not.toContain(token);
    const headers = { authorization: `Bearer ${token}` };
    expect((await fetch(`${shown('API')}/status`, { headers })).status).toBe(200);
    expect(await (await fetch(shown('Console'))).text()).toContain('Sign in');
    expect((await fetch(shown('Webhook'), { method: 'POST' })).status).toBe(503);
    await eventually(() => expect(output.stdout).toMatch(/^\{"level":"warn".*Refused/m));
  } finally {
    // It stops its own database.
    child.kill('SIGTERM');
    await ended;
  }
});
