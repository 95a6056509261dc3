import { randomUUID } from 'node:crypto';
import { queryOnce, withUrl } from './database.js';

/** A role with no rights but to sign in to this database's server. It goes when that server does. */
export async function createRole(databaseUrl) {
  const name = `role_${randomUUID().replaceAll('-', '')}`;
  await queryOnce(databaseUrl, `CREATE ROLE ${name} LOGIN PASSWORD 'password'`);
  return { name, url: withUrl(databaseUrl, { username: name, password: 'password' }) };
}

/** The documented owner: a role that has the empty schema and nothing else. */
export async function createOwner(databaseUrl) {
  const owner = await createRole(databaseUrl);
  await queryOnce(databaseUrl, `CREATE SCHEMA paddle AUTHORIZATION ${owner.name}`);
  return owner;
}
