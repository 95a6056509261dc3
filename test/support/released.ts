import { readFileSync } from 'node:fs';
import { createDatabase, databaseNameOf, queryOnce } from './database.js';
import { createRole } from './roles.js';

const DUMP = readFileSync(new URL('../fixtures/released/database.sql', import.meta.url), 'utf8');

/** The database that the released version wrote, not yet migrated, under an owner who is no superuser. */
export async function restoreReleased() {
  const url = await createDatabase({ isEmpty: true });
  const [owner, site, webhook] = await Promise.all([1, 2, 3].map(() => createRole(url)));

  await queryOnce(url, `GRANT CREATE ON DATABASE ${databaseNameOf(url)} TO ${owner.name}`);
  const dump = DUMP.replaceAll('released_site', site.name).replaceAll(
    'released_webhook',
    webhook.name,
  );
  await queryOnce(owner.url, dump);
  return { url: owner.url, site, webhook };
}
