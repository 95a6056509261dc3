import { Any, type FindManyOptions } from 'typeorm';
import { grantEnded } from '#domain/access/grant';
import type { Connection } from '#infra/database/connection';
import { NOW } from '#infra/database/instant-column';
import { appendChanges } from '../../engine/change-feed.js';
import { GrantRecord } from './grant.entity.js';

/** Tells the change feed, once, that the grants which match have ended. `now` moves their end too. */
export async function endGrants(
  tx: Connection,
  find: Pick<FindManyOptions<GrantRecord>, 'where' | 'take' | 'lock'>,
  when: 'now' | 'as planned',
): Promise<GrantRecord[]> {
  const ended = await tx.with(GrantRecord, async (grants) => {
    const found = await grants.find({ ...find, order: { ends_at: 'ASC', grant_id: 'ASC' } });
    if (found.length === 0) return found;
    const ids = { grant_id: Any(found.map(({ grant_id }) => grant_id)) };
    await grants.update(ids, { is_end_announced: true, ends_at: when === 'now' ? NOW : undefined });
    return grants.findBy(ids);
  });
  await appendChanges(tx, ended.map(grantEnded));
  return ended;
}
