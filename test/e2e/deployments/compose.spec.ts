import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { parse } from 'yaml';
import { runCommand } from '../../support/command.js';
import { connect, withUrl } from '../../support/database.js';
import { update } from '../../support/events.js';
import { eventually } from '../../support/eventually.js';
import { post, startTestApp } from '../../support/ledger.js';
import { SITE_TOKEN, variablesFor } from '../../support/open-ledger.js';
import { startCluster } from '../../support/servers.js';

const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');
const DOT_ENV = variablesFor('', {
  POSTGRES_OWNER_PASSWORD: "it's/1",
  POSTGRES_WEBHOOK_PASSWORD: 'p@ss',
});

it("runs compose.yaml's services, without containers, as roles that are no superuser", async () => {
  const filledIn = read('compose.yaml').replace(/\$\{(\w+):[^}]*\}/g, (_, name) =>
    JSON.stringify(DOT_ENV[name] ?? ''),
  );
  const { services } = parse(filledIn, { merge: true });
  const cluster = await startCluster();
  const variablesOf = ({ environment: { DATABASE_URL, PGPASSWORD, ...environment } }) => {
    const password = encodeURIComponent(PGPASSWORD);
    const url = withUrl(DATABASE_URL, { host: new URL(cluster.url).host, password });
    return variablesFor(url, { ADMIN_TOKEN: '', SITE_TOKEN: '', ...environment, ADMIN_HOST: '' });
  };

  execFileSync(join(cluster.programs.binDir, 'psql'), ['-Xv', 'ON_ERROR_STOP=1', cluster.url], {
    input: read('deploy/roles.sql'),
    env: services.postgres.environment,
  });
  expect((await runCommand(services.permit.command, variablesOf(services.permit))).code).toBe(0);
  const webhook = await startTestApp('webhook', variablesOf(services.webhook));
  await startTestApp('projector', variablesOf(services.projector));

  expect(await post(webhook, update(1))).toMatchObject({ code: 200 });
  const asOwner = await connect(variablesOf(services.projector).DATABASE_URL);
  await eventually(async () => expect(await asOwner('TABLE paddle.subscriptions')).toHaveLength(1));
  expect(await asOwner('SHOW is_superuser')).toEqual([{ is_superuser: 'off' }]);
  const asWebhook = await connect(variablesOf(services.webhook).DATABASE_URL);
  await expect(asWebhook('TABLE paddle.events')).rejects.toThrow('permission denied');

  const headers = { authorization: `Bearer ${SITE_TOKEN}` };
  expect((await fetch(`${webhook.url}/metrics`, { headers })).status).toBe(200);
  expect(services.webhook.environment).not.toHaveProperty('ADMIN_TOKEN');
});
