import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { openLocalPostgres } from '#local-postgres/local-postgres';
import { defer, scratchFile, scratchFolder } from '../support/clean-up.js';
import { runCommand, spawnCommand } from '../support/command.js';
import { update } from '../support/events.js';
import { eventually } from '../support/eventually.js';
import { startLedger } from '../support/ledger.js';
import { ADMIN_TOKEN, variablesFor } from '../support/open-ledger.js';

it('runs on a local database, which other commands find with or without the service', async () => {
  const DATA_DIR = scratchFolder();
  const variables = variablesFor('', { DATA_DIR, ADMIN_TOKEN: '', LOG_LEVEL: 'info' });
  defer(async () => {
    const local = await openLocalPostgres(DATA_DIR);
    await local.cluster.stop().then(local.close);
  });
  const service = spawnCommand(['start'], variables);
  const [webhook, admin] = await eventually(() => {
    const urls = service.output.stdout.match(/http:[^"]+/g);
    expect(urls).toHaveLength(2);
    return urls;
  });

  const page = scratchFile('page.json', JSON.stringify({ data: [update(2), update(1)], meta: {} }));
  const sent = await runCommand(['send', page], { ...variables, PORT: new URL(webhook).port });
  expect(sent).toMatchObject({ code: 0, stdout: expect.stringContaining('2 accepted') });
  const token = readFileSync(join(DATA_DIR, 'admin-token'), 'utf8');
  await eventually(async () => {
    const response = await fetch(`${admin}/api/v1/events?state=unmapped`, {
      headers: { authorization: `Bearer ${token}` },
    });
    expect((await response.json()).data).toHaveLength(2);
  });
  expect(await runCommand(['attention'], variables)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('pri_p'),
  });

  service.child.kill('SIGTERM');
  const { code, stdout, stderr } = await service.ended;
  expect(code).toBe(0);
  expect(stdout + stderr).not.toContain(token);

  const catalog = scratchFile('catalog.yaml', 'plans:\n  1.10:\n    prices: [pri_p]\n');
  expect((await runCommand(['catalog', 'apply', catalog], variables)).code).toBe(0);
  const listed = await runCommand(['subscriptions', '--json'], variables);
  expect(JSON.parse(listed.stdout)).toMatchObject([{ is_entitled: true, plans: ['1.10'] }]);
});

it('exits 1 for a difference or a refusal, and 2 for wrong usage', async () => {
  const ledger = await startLedger();
  await ledger.deliver(update(1));
  expect((await ledger.cli('reproject', '--dry-run')).code).toBe(0);
  expect(await ledger.cli('catalog', 'unmap', 'pri_p')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/sub_1.*pro/),
    stderr: expect.stringContaining('--force'),
  });
  await ledger.sql('DELETE FROM paddle.subscriptions');
  expect(await ledger.cli('reproject', '--dry-run')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/sub_1.*gained/),
  });
  expect(await ledger.cli('events', '--limit', 'ten')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('limit'),
  });
  expect(await ledger.cli('events', '--nope')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--nope'),
  });
});

it("keeps a buyer's control characters away from the terminal", async () => {
  const ledger = await startLedger();
  const hostile = update(1, 'active', { customData: { note: '\u009b2J\u202e' } });
  await ledger.deliver(hostile);
  expect((await ledger.cli('events', 'show', hostile.event_id)).stdout).toContain(
    '\\u009b2J\\u202e',
  );
});

it('lists custom_data with every digit, as the API does', async () => {
  const ledger = await startLedger();
  const body = JSON.stringify(update(1, 'active', { customData: { user: 'ID', seats: 1.5 } }));
  await ledger.deliver(body.replace('"ID"', '9007199254740993'));

  const { stdout } = await ledger.cli('subscriptions', '--json');
  expect(stdout).toContain('"user": 9007199254740993,');
  const response = await fetch(`${ledger.projectors[0].url}/api/v1/subscriptions`, {
    headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
  });
  expect(response.headers.get('content-type')).toBe('application/json; charset=utf-8');
  expect(await response.text()).toContain('"custom_data":{"user":9007199254740993,"seats":1.5}');
});

it('refuses the other environment, and names the step that corrects a wrong label', async () => {
  const ledger = await startLedger();
  await ledger.deliver(update(1, 'active', { eventId: 'ntfsimevt_1' }));
  const production = { ...ledger.variables, PADDLE_ENVIRONMENT: 'production' };
  expect(await runCommand(['start'], production)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('paddle-ledger relabel production'),
  });

  expect((await runCommand(['relabel', 'production'], production)).code).toBe(0);
  expect(await ledger.subscription()).toBeUndefined();
  await expect(ledger.send(update(2))).rejects.toThrow('503');
});

it('does not start one app alone on a local database', async () => {
  expect(
    await runCommand(['start', 'webhook'], variablesFor('', { DATA_DIR: scratchFolder() })),
  ).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('DATABASE_URL is required'),
  });
});
