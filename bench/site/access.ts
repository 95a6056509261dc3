import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import type { Lab } from '../lab/lab.js';
import { createLedger } from '../lab/ledger.js';
import { SITE_TOKEN, startApp, startServer } from '../lab/processes.js';
import { median } from '../lab/timing.js';
import { Generator } from '../load/generator.js';
import { atLeast, figure, printTable, printVerdicts } from '../report/tables.js';
import { isEntitled, seedAccounts } from './seed-accounts.js';

const BASELINE_PROCESS = fileURLToPath(new URL('baseline-process.js', import.meta.url));
const CASES = [
  { path: 'accounts/account-#/entitlements', connections: 32, target: 2 },
  { path: 'accounts/account-#/entitlements?plan=basic', connections: 32, target: 2 },
  { path: 'accounts/account-#/entitlements', connections: 1, target: 0.7 },
  { path: 'accounts/account-#', connections: 32, target: 1 },
  { path: 'customers/ctm_#/access', connections: 32, target: 1 },
];

/** The site's questions over HTTP, each in turns with a bare handler. */
export async function access(lab: Lab): Promise<void> {
  const accounts = lab.sized(200_000, 1000);
  const database = await createLedger(lab);
  await seedAccounts(database, accounts, 1);
  const ours = await startApp(lab, database, 'projector');
  const bare = await startServer(lab, 'baseline', [BASELINE_PROCESS], {
    DATABASE_URL: database.url,
  });
  const generator = new Generator(lab);

  const results = [];
  for (const { path, connections, target } of CASES) {
    const count = lab.sized(connections > 1 ? 40_000 : 8000, 100);
    const rateOf = async (url: string, path: string, round: number): Promise<number> => {
      await expectRightAnswers(url + path);
      const job = { url, stream: { path, accounts }, from: round * count, count, connections };
      return (count / (await generator.run(job)).elapsedMs) * 1000;
    };
    const [theirRates, ourRates]: [number[], number[]] = [[], []];
    for (let round = 0; round <= lab.options.rounds; round++) {
      theirRates.push(await rateOf(bare.url, '/accounts/account-#', round));
      ourRates.push(await rateOf(ours.url, `/api/v1/${path}`, round));
    }
    // The first round warms up.
    const [theirs, rate] = [median(theirRates.slice(1)), median(ourRates.slice(1))];
    results.push({ name: `${path} on ${connections}`, rate, theirs, target });
  }

  console.log(`${figure(accounts)} accounts. Their rows come from SQL, not from events.\n`);
  printTable(
    ['Route and connections', 'A second', 'The bare handler'],
    results.map(({ name, rate, theirs }) => [name, rate, theirs]),
  );
  printVerdicts(
    results.map(({ name, rate, theirs, target }) => atLeast(name, target, rate / theirs)),
  );
}

/** Many at once, so that answers which share a query must each reach the right asker. */
async function expectRightAnswers(url: string): Promise<void> {
  const headers = { authorization: `Bearer ${SITE_TOKEN}` };
  await Promise.all(
    Array.from({ length: 32 }, async (_, index) => {
      const response = await fetch(url.replace('#', String(index + 1)), { headers });
      const { is_entitled } = (await response.json()) as { is_entitled: boolean };
      assert(is_entitled === isEntitled(index + 1), `${url} is wrong for account ${index + 1}.`);
    }),
  );
}
