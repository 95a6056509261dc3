import { afterEach, describe, expect, it } from '@jest/globals';
import { fixedAccount } from './account.js';
import { serveApi } from './api.js';
import { Simulation } from './simulation.js';

const servers = [];
const numbered = (count) =>
  Array.from({ length: count }, (_, number) => ({
    id: `id_${100_000 + number}`,
    status: 'active',
  }));

async function serve(account, options) {
  const api = await serveApi(account, options);
  servers.push(api);
  return async (path) => {
    const headers = { authorization: `Bearer ${api.key}` };
    const response = await fetch(new URL(path, api.url), { headers });
    return { status: response.status, ...(await response.json()) };
  };
}

const ids = ({ data }) => data.map((entity) => entity.id);

afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

describe('the API', () => {
  it.each([
    ['transactions', 30, 30],
    ['adjustments', 10, 50],
    ['customers', 50, 200],
  ])('gives %s in pages of %i, and silently of at most %i', async (list, usual, most) => {
    const get = await serve(fixedAccount({ [list]: numbered(201) }));
    const first = await get(list);
    expect(first.data).toHaveLength(usual);
    expect(first.data[0].id).toBe('id_100200');
    expect((await get(`${list}?per_page=999`)).data).toHaveLength(most);
  });

  it("pages through a simulation's transactions", async () => {
    const simulation = new Simulation({ subscriptions: 30, periods: 3, mix: 'everything' });
    const get = await serve(simulation);
    const pages = [await get('transactions?order_by=id[ASC]')];
    while (pages.at(-1).meta.pagination.has_more)
      pages.push(await get(pages.at(-1).meta.pagination.next));
    expect(pages.length).toBeGreaterThan(2);
    expect(pages.flatMap(({ data }) => data)).toEqual([...simulation.transactions()]);
  });

  it('lists only active customers unless asked for more', async () => {
    const customers = [
      { id: 'ctm_1', status: 'archived' },
      { id: 'ctm_2', status: 'active' },
    ];
    const get = await serve(fixedAccount({ customers }));
    expect(ids(await get('customers'))).toEqual(['ctm_2']);
    expect(ids(await get('customers?status=active,archived'))).toEqual(['ctm_2', 'ctm_1']);
  });

  it('filters transactions by status and by their last change', async () => {
    const transactions = [
      { id: 'txn_1', status: 'completed', updated_at: '2026-03-02T00:00:00Z' },
      { id: 'txn_2', status: 'completed', updated_at: '2026-03-01T23:59:59Z' },
      { id: 'txn_3', status: 'draft', updated_at: '2026-03-03T00:00:00Z' },
    ];
    const get = await serve(fixedAccount({ transactions }));
    expect(ids(await get('transactions?status=paid,completed'))).toEqual(['txn_2', 'txn_1']);
    expect(ids(await get('transactions?updated_at[GTE]=2026-03-02T00:00:00Z'))).toEqual([
      'txn_3',
      'txn_1',
    ]);
  });

  it('forbids the lists that the key may not read', async () => {
    const get = await serve(fixedAccount({}), { permissions: ['customer.read'] });
    expect(await get('customers')).toMatchObject({ status: 200, data: [] });
    for (const list of ['events', 'subscriptions', 'transactions', 'adjustments']) {
      expect(await get(list)).toMatchObject({ status: 403, error: { code: 'forbidden' } });
    }
  });

  it.each(['order_by=billed_at[ASC]', 'per_page=0', 'updated_at[GTE]=soon'])(
    'refuses %s',
    async (query) => {
      const get = await serve(fixedAccount({}));
      expect(await get(`transactions?${query}`)).toMatchObject({ status: 400 });
    },
  );
});

describe('a fixed account', () => {
  it('follows changes to its arrays between pages', () => {
    const customers = numbered(2);
    const account = fixedAccount({ customers });
    const [{ id: after }] = account.customers();
    customers[1] = { ...customers[1], status: 'archived' };
    expect([...account.customers({ after })]).toEqual([customers[1]]);
    customers.unshift({ id: 'id_2' });
    expect([...account.customers({ after })]).toEqual([customers[2], customers[0]]);
  });

  it('does not read the whole list again for each page', () => {
    let reads = 0;
    const transactions = numbered(1000).map(({ id }) => ({
      get id() {
        reads++;
        return id;
      },
    }));
    const account = fixedAccount({ transactions });
    let [last] = account.transactions();
    for (let page = 1; page < 1000; page++) [last] = account.transactions({ after: last.id });
    expect(last).toBe(transactions.at(-1));
    expect(reads).toBeLessThan(3000);
  });
});
