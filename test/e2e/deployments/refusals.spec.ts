import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { parse } from 'dotenv';
import { scratchFolder } from '../../support/clean-up.js';
import { runCommand } from '../../support/command.js';
import { connect, createDatabase } from '../../support/database.js';
import { variablesFor } from '../../support/open-ledger.js';

describe('a start is refused', () => {
  it.each(['start webhook', 'start projector', 'migrate'])(
    'by "%s" on a database that is newer than the code',
    async (command) => {
      const url = await createDatabase();
      const sql = await connect(url);
      await sql("INSERT INTO paddle.migrations (timestamp, name) VALUES (9e12, 'Future')");

      expect(await runCommand(command.split(' '), variablesFor(url))).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/newer than this paddle-ledger.*Future.*Upgrade/),
      });
    },
  );

  it("under the image's environment with no DATABASE_URL, and makes no local database", async () => {
    const dockerfile = readFileSync(new URL('../../../Dockerfile', import.meta.url), 'utf8');
    const variables = parse(/^ENV (.*)/m.exec(dockerfile)[1].replaceAll(' ', '\n'));
    const DATA_DIR = join(scratchFolder(), 'data');

    expect(await runCommand(['start'], variablesFor('', { ...variables, DATA_DIR }))).toMatchObject(
      {
        code: 2,
        stderr: expect.stringContaining('DATABASE_URL is required in the container image'),
      },
    );
    expect(existsSync(DATA_DIR)).toBe(false);
  });
});
