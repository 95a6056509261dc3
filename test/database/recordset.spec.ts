import { expect, it } from '@jest/globals';
import { recordset } from '#infra/database/recordset';
import { connect, createDatabase } from '../support/database.js';

const COLUMNS = { name: 'text', plans: 'text[]', data: 'jsonb', size: 'integer', is_on: 'boolean' };
const AWKWARD = ['', 'NULL', 'a"b\\c', '{x,y}', ' é\n🎉 '];

it.each([
  [[]],
  [[{ name: null, plans: [], data: null, size: 0, is_on: false }]],
  [
    AWKWARD.map((name) => ({
      name,
      plans: AWKWARD,
      data: { [name]: [name] },
      size: 7,
      is_on: true,
    })),
  ],
])('carries %j to PostgreSQL unchanged', async (rows) => {
  const sql = await connect(await createDatabase());
  const { select, values } = recordset(COLUMNS, rows);
  expect(await sql(select, values)).toEqual(rows);
});
