import { expect, test } from '@jest/globals';
import { ListEvents, ListEventsHandler } from '#projector/features/events/list-events.query';
import { t, update } from '../support/events.js';
import { openLedger } from '../support/open-ledger.js';

const PAGE = 10;

const rowsReadFromLog = (node) =>
  (node['Relation Name'] === 'events' ? node['Actual Rows'] * node['Actual Loops'] : 0) +
  (node.Plans ?? []).reduce((sum, child) => sum + rowsReadFromLog(child), 0);

test('a page of old events reads only its own rows of the log', async () => {
  const ledger = await openLedger();
  const events = Array.from({ length: 300 }, (_, at) => update(at, 'active', { id: `sub_${at}` }));
  await Promise.all(events.map((event) => ledger.send(event)));
  await ledger.settled();
  await ledger.sql('VACUUM ANALYZE');
  await ledger.send(update(0));

  let plan;
  const explaining = (tx) => ({
    async query(text, values) {
      const [row] = await tx.query(`EXPLAIN (ANALYZE, FORMAT JSON) ${text}`, values);
      plan = row['QUERY PLAN'][0].Plan;
      return tx.query(text, values);
    },
  });
  const handler = new ListEventsHandler({
    transaction: (work, how) => ledger.database.transaction((tx) => work(explaining(tx)), how),
  });
  const filter = { type: 'subscription.updated', until: t(2 * PAGE), limit: PAGE };
  const { data } = await handler.execute(new ListEvents(filter));

  expect(data).toHaveLength(PAGE);
  expect(rowsReadFromLog(plan)).toBeLessThan(3 * PAGE);
});
