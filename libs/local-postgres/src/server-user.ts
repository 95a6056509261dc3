import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { UserError } from '#infra/errors';

export interface ServerUser {
  uid: number;
  gid: number;
}

export const isRoot = (): boolean => process.getuid?.() === 0;

/**
 * PostgreSQL refuses to run as root, so root runs it as the owner of the data, or else as an
 * unprivileged account. Anyone else runs it as themselves, which is `undefined`.
 */
export function serverUser(dataPath?: string): ServerUser | undefined {
  if (!isRoot()) return undefined;
  const owner = dataPath ? statSync(dataPath, { throwIfNoEntry: false }) : undefined;
  if (owner && owner.uid !== 0) return { uid: owner.uid, gid: owner.gid };

  const user = account('postgres') ?? account('nobody');
  if (user) return user;
  throw new UserError(
    'PostgreSQL does not run as root, and this machine has no "postgres" or "nobody" account. ' +
      'Run this command as an ordinary user, or set DATABASE_URL.',
  );
}

function account(name: string): ServerUser | undefined {
  const id = (flag: string): number =>
    parseInt(spawnSync('/usr/bin/id', [flag, name], { encoding: 'utf8' }).stdout);
  const uid = id('-u');
  return uid > 0 ? { uid, gid: id('-g') } : undefined;
}
