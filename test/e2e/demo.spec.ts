import { chmodSync, readdirSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { defer, scratchFolder } from '../support/clean-up.js';
import { spawnCommand } from '../support/command.js';
import { eventually } from '../support/eventually.js';

describe('demo', () => {
  it('tells its story on a database of its own, and leaves nothing behind', async () => {
    const TMPDIR = scratchFolder();
    chmodSync(TMPDIR, 0o755);
    const demo = spawnCommand(['demo'], { TMPDIR, DATABASE_URL: 'never read' });
    const stop = () => (demo.child.kill('SIGINT'), demo.ended);
    defer(stop);
    await eventually(() => expect(Object.values(demo.output).join()).toContain('Ctrl-C'), 50_000);

    const { stdout } = demo.output;
    expect(stdout).toMatch(/found the [1-9]\d* that/);
    expect(stdout).toMatch(/corrected the access of [1-9]/);
    const [, url, token] = /Console: +(\S+)\nAdmin token: +(\S+)/.exec(stdout);
    const response = await fetch(`${url}/api/v1/attention?kind=unmapped_price`, {
      headers: { authorization: `Bearer ${token}` },
    });
    expect((await response.json()).data).toMatchObject([{ subject: 'pri_spotlight' }]);

    expect(await stop()).toMatchObject({ code: 0, stderr: '' });
    expect(readdirSync(TMPDIR)).toEqual([]);
  });
});
