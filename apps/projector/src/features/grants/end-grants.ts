import { Any, type FindManyOptions } from 'typeorm';
import { grantEnded } from '#domain/access/grant';
import type { Connection } from '#infra/database/connection';
import { NOW } from '#infra/database/instant-column';
import { lockShared } from '#infra/database/locks';
import { appendChanges } from '../../engine/change-feed.js';
import { readCatalog } from '../catalog/stored-catalog.js';
import { GrantRecord } from './grant.entity.js';

/**
 * Announces in the change feed that the matching grants have ended, and marks them as announced.
 * With `now` it also ends them at this moment.
 */
export async function endGrants(
  tx: Connection,
  find: Pick<FindManyOptions<GrantRecord>, 'where' | 'take' | 'lock'>,
  when: 'now' | 'as planned',
): Promise<GrantRecord[]> {
  // The catalog's lock comes before the rows' locks, as in a catalog change, or the two could
  // deadlock.
  await lockShared(tx, 'catalog');
  const ended = await tx.with(GrantRecord, async (grants) => {
    const found = await grants.find({ ...find, order: { ends_at: 'ASC', grant_id: 'ASC' } });
    if (found.length === 0) return found;
    const ids = { grant_id: Any(found.map(({ grant_id }) => grant_id)) };
    await grants.update(ids, { is_end_announced: true, ends_at: when === 'now' ? NOW : undefined });
    return grants.findBy(ids);
  });
  if (ended.length === 0) return ended;
  const catalog = await readCatalog(tx);
  await appendChanges(
    tx,
    ended.map((grant) => grantEnded(grant, catalog)),
  );
  return ended;
}
