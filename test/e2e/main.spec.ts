import { expect, it } from '@jest/globals';
import { spawnCommand } from '../support/command.js';
import { createDatabase } from '../support/database.js';
import { eventually } from '../support/eventually.js';
import { variablesFor } from '../support/open-ledger.js';
import { readiness } from '../support/outages.js';

it.each(['webhook', 'projector'])(
  'the %s app runs from its own main.ts, as "nest start" runs it',
  async (name) => {
    const variables = variablesFor(await createDatabase(), { LOG_LEVEL: 'info' });
    const app = spawnCommand([], variables, `apps/${name}/src/main.js`);
    const url = await eventually(() => /"url":"([^"]+)"/.exec(app.output.stdout)[1]);
    expect(await readiness({ url })).toBe(200);
    app.child.kill('SIGTERM');
    expect(await app.ended).toMatchObject({ code: 0, stderr: '' });
  },
);
