import { describe, expect, it } from '@jest/globals';
import { LinkCsv } from '#projector/accounts/link-csv.command';
import { LinkCustomData } from '#projector/accounts/link-custom-data.command';
import { Unlink } from '#projector/accounts/unlink.command';
import { Reproject } from '#projector/projection/reproject.command';
import { changesOf, isEntitled, link, paidWith, tokenFor } from './support/accounts.js';
import { scratchFile } from './support/clean-up.js';
import { connect } from './support/database.js';
import { update } from './support/events.js';
import { eventually } from './support/eventually.js';
import { CALLER, startLedger } from './support/ledger.js';

const accountsOf = async (ledger) =>
  (await ledger.sql('SELECT account_id FROM paddle.subscriptions ORDER BY subscription_id')).map(
    (row) => row.account_id,
  );
const withData = (id, custom_data) => update(1, 'active', { id, data: { custom_data } });

describe('a checkout token', () => {
  it('is the same for one account and resource, however many ask at once', async () => {
    const ledger = await startLedger({ projectors: 0 });
    const tokens = await Promise.all(Array.from({ length: 8 }, () => tokenFor(ledger, 'acme')));
    expect(new Set(tokens).size).toBe(1);
    expect(tokens[0]).toMatch(/^plt_[\da-f]{32}$/);
    expect(await tokenFor(ledger, 'acme', 'listing-1')).not.toBe(tokens[0]);
    await expect(tokenFor(ledger, '')).rejects.toThrow('1 to 255 characters');
  });

  it('gives one row for each plan and resource, with the quantities summed', async () => {
    const ledger = await startLedger();
    const [one, two] = [await tokenFor(ledger, 'acme', 'a'), await tokenFor(ledger, 'acme', 'b')];
    await ledger.deliver(
      paidWith(one, 1),
      paidWith(one, 1, 'past_due', { id: 'sub_2' }),
      paidWith(two, 1, 'trialing', { id: 'sub_3' }),
      paidWith(two, 1, 'paused', { id: 'sub_4' }),
    );
    expect(await ledger.sql('SELECT * FROM paddle.entitlements ORDER BY resource')).toEqual([
      { account_id: 'acme', resource: 'a', plan: 'pro', quantity: 2 },
      { account_id: 'acme', resource: 'b', plan: 'pro', quantity: 1 },
    ]);
    expect(await isEntitled(ledger, 'acme', null, 'b')).toBe(true);
    expect(await isEntitled(ledger, 'acme', 'pro', 'c')).toBe(false);
    expect(await isEntitled(ledger, 'acme', 'other')).toBe(false);
    expect(await isEntitled(ledger, null)).toBe(false);
  });

  it('gives access with no plan while the price is unmapped', async () => {
    const ledger = await startLedger({ catalog: {} });
    await ledger.deliver(paidWith(await tokenFor(ledger, 'acme'), 1));
    expect(await isEntitled(ledger, 'acme')).toBe(true);
    expect(await isEntitled(ledger, 'acme', '')).toBe(false);
    expect(await ledger.sql('SELECT * FROM paddle.entitlements')).toEqual([]);
  });

  it.each([['plt_forged'], [{ account: 'acme' }], [7]])('%j binds nothing', async (forged) => {
    const ledger = await startLedger();
    await tokenFor(ledger, 'acme');
    await ledger.deliver(paidWith(forged, 1));
    expect(await ledger.subscription()).toMatchObject({ account_id: null, is_entitled: true });
    expect(await ledger.attention()).toEqual(['invalid_token sub_1', 'unlinked sub_1']);
  });

  it('yields to an earlier one, whichever arrives first, and a link settles it', async () => {
    const ledger = await startLedger();
    const [first, second] = [await tokenFor(ledger, 'acme'), await tokenFor(ledger, 'rival')];
    await ledger.deliver(paidWith(second, 2), paidWith(first, 1));
    expect(await accountsOf(ledger)).toEqual(['acme']);
    expect(await isEntitled(ledger, 'rival')).toBe(false);
    expect(await ledger.attention()).toEqual(['link_conflict sub_1']);

    await ledger.run(link('sub_1', 'acme'));
    expect(await ledger.attention()).toEqual([]);
  });

  it('binds even if the site commits it after its event', async () => {
    const ledger = await startLedger();
    const site = { sql: await connect(ledger.url) };
    await site.sql('BEGIN');
    await ledger.deliver(paidWith(await tokenFor(site, 'acme'), 1));
    expect(await ledger.attention()).toEqual(['invalid_token sub_1']);

    await site.sql('COMMIT');
    await eventually(async () => expect(await isEntitled(ledger, 'acme', 'pro')).toBe(true));
    expect(await ledger.attention()).toEqual([]);
  });

  it("scenario 27: another buyer's custom_data cannot touch an account", async () => {
    const ledger = await startLedger();
    await ledger.deliver(paidWith(await tokenFor(ledger, 'acme'), 1));
    const custom_data = { account_id: 'acme', ledger_token: 'acme' };
    const stranger = { id: 'sub_2', data: { custom_data } };
    await ledger.deliver(update(2, 'active', stranger), update(3, 'canceled', stranger));

    expect(await ledger.sql('SELECT * FROM paddle.entitlements')).toEqual([
      { account_id: 'acme', resource: null, plan: 'pro', quantity: 1 },
    ]);
    expect((await changesOf(ledger)).filter((row) => row.account_id === 'acme')).toHaveLength(1);
  });
});

describe('a link', () => {
  it('scenario 26: holds through a renewal and a reprojection', async () => {
    const ledger = await startLedger();
    await ledger.deliver(update(1));
    expect(await ledger.attention()).toEqual([]);
    await tokenFor(ledger, 'someone');
    expect(await ledger.attention()).toEqual(['unlinked sub_1']);

    expect(await ledger.cli('link', 'sub_1', 'acme', '--resource', 'a')).toMatchObject({ code: 0 });
    await ledger.deliver(update(2));
    expect(await ledger.run(new Reproject({}, CALLER))).toMatchObject({ differing: [] });
    expect(await isEntitled(ledger, 'acme', 'pro', 'a')).toBe(true);
    expect(await ledger.attention()).toEqual([]);
  });

  it('overrides a token, as does an unlink, and a dry run does neither', async () => {
    const ledger = await startLedger();
    await ledger.deliver(paidWith(await tokenFor(ledger, 'acme'), 1));
    expect(await ledger.run(link('sub_1', 'heir', { dry_run: true }))).toMatchObject({
      edits: [{ from: { account_id: 'acme' }, to: { account_id: 'heir' }, plans: ['pro'] }],
    });
    await ledger.api('DELETE', 'links/sub_1?dry_run=true');
    expect(await ledger.sql('SELECT FROM paddle.links')).toEqual([]);

    await ledger.api('PUT', 'links/sub_1', { body: { account_id: 42 } });
    expect(await accountsOf(ledger)).toEqual(['42']);
    expect(await ledger.run(link('sub_1', '42'))).toMatchObject({ edits: [], unchanged: 1 });
    await ledger.run(new Unlink({ subscription_id: 'sub_1' }, CALLER));
    expect(await accountsOf(ledger)).toEqual([null]);
    expect((await changesOf(ledger)).map((row) => row.previous?.account_id)).toEqual([
      undefined,
      'acme',
      '42',
    ]);
  });
});

describe('links in bulk', () => {
  it('come from a CSV file, all or none', async () => {
    const ledger = await startLedger();
    await ledger.deliver(update(1), update(1, 'active', { id: 'sub_2' }));
    const csv = 'subscription_id,account_id\nsub_1,acme\nsub_2,Müller\n';

    const refused = await ledger.cli('link', '--file', scratchFile('a.csv', `${csv}sub_9,x\n`));
    expect(refused.code).toBe(1);
    expect(refused.stderr).toContain('Row 4: there is no subscription sub_9.');
    expect((await ledger.run(new LinkCsv({ csv, dry_run: true }, CALLER))).edits).toHaveLength(2);
    expect(await ledger.sql('SELECT FROM paddle.links')).toEqual([]);

    const linked = await ledger.cli('link', '--file', scratchFile('a.csv', csv));
    expect(linked.stdout).toContain('Changed 2 links.');
    expect(await accountsOf(ledger)).toEqual(['acme', 'Müller']);
  });

  it('come from custom_data with every digit, and override no token', async () => {
    const ledger = await startLedger();
    await ledger.deliver(
      JSON.stringify(withData('sub_1', { user: 'ID', ad: 5 })).replace('"ID"', '9007199254740993'),
      withData('sub_2', { user: 'rival', ledger_token: await tokenFor(ledger, 'acme') }),
      withData('sub_3', { user: null }),
    );
    const args = ['link', '--from-custom-data', 'user', '--resource-key', 'ad'];
    expect((await ledger.cli(...args, '--dry-run')).stdout).toContain('Would change 1 link.');
    expect(await accountsOf(ledger)).toEqual([null, 'acme', null]);

    await ledger.cli(...args);
    expect(await accountsOf(ledger)).toEqual(['9007199254740993', 'acme', null]);
    expect(await isEntitled(ledger, '9007199254740993', 'pro', '5')).toBe(true);
  });

  it('stop at custom_data that is no id, until an admin has decided that one', async () => {
    const ledger = await startLedger();
    await ledger.deliver(withData('sub_1', { user: 'acme' }), withData('sub_2', { user: ['x'] }));
    const linkBy = (key) => ledger.run(new LinkCustomData({ key }, CALLER));
    await expect(linkBy('usr')).rejects.toThrow('No subscription has usr');
    await expect(linkBy('user')).rejects.toThrow('sub_2: account_id must be one line');
    expect(await accountsOf(ledger)).toEqual([null, null]);

    await ledger.run(new Unlink({ subscription_id: 'sub_2' }, CALLER));
    await linkBy('user');
    expect(await accountsOf(ledger)).toEqual(['acme', null]);
  });
});
