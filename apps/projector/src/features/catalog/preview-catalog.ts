import { diffOf, diffsOf } from '#domain/access/access-diff';
import { grantStake, type GrantTerms } from '#domain/access/grant';
import { NOTHING_TAKEN, type Stake, takenFrom } from '#domain/access/guard';
import { sourceKeyOf, type Transition, transitionsOf } from '#domain/access/source';
import type { Catalog } from '#domain/catalog/catalog';
import { catalogEdits, plansAffected } from '#domain/catalog/catalog-edits';
import type { Connection, Sql } from '#infra/database/connection';
import type { Engine } from '../../engine/engine.js';
import { addContexts, type FoldedEntity, foldHistory } from '../../engine/fold-history.js';
import { readHistories } from '../../engine/read-histories.js';
import { readSellerRecords } from '../../engine/read-seller-records.js';
import { inPartsByBytes } from '../../engine/refold.js';
import { storeEntities } from '../../engine/store-entities.js';
import type { CatalogDiff } from './catalog-report.js';

/** What the site would see these entities gain and lose under another catalog. It writes nothing. */
export async function previewCatalog(
  engine: Engine,
  tx: Connection,
  entityIds: readonly string[],
  from: Catalog,
  to: Catalog,
): Promise<CatalogDiff[]> {
  const histories = await readHistories(engine, tx, entityIds);
  const records = await readSellerRecords(tx, histories);
  await addContexts(histories, { engine, tx, records });
  const diffs: CatalogDiff[] = [];
  for (const part of inPartsByBytes(histories)) {
    const before = part.map((history) =>
      foldHistory(engine, history, { ...records, catalog: from }),
    );
    const after = part.map((history) => foldHistory(engine, history, { ...records, catalog: to }));
    const { transitions } = await storeEntities(engine, tx, after, { isDryRun: true });
    diffs.push(
      ...judged(
        transitions,
        { stakes: stakesOf(before), catalog: from },
        { stakes: stakesOf(after), catalog: to },
      ),
    );
  }
  return diffs;
}

/**
 * The same for the running grants. No refold writes their rows of the change feed, so this also
 * gives the transitions for the caller to append.
 */
export async function previewGrants(
  tx: Sql,
  from: Catalog,
  to: Catalog,
): Promise<{ diffs: CatalogDiff[]; transitions: Transition[] }> {
  const grants = await tx.query<GrantTerms>(
    `SELECT grant_id, account_id, resource, plan, quantity, ends_at FROM paddle.grants
     WHERE ends_at > now() AND plan = ANY ($1) ORDER BY grant_id`,
    [plansAffected(catalogEdits(from, to), from)],
  );
  const sideOf = (catalog: Catalog): Side => ({
    catalog,
    stakes: grants.map((grant) => grantStake(grant, catalog)),
  });
  const [before, after] = [sideOf(from), sideOf(to)];
  const transitions = transitionsOf(
    before.stakes.map(({ source }) => source),
    after.stakes.map(({ source }) => source),
  );
  return { transitions, diffs: judged(transitions, before, after) };
}

interface Side {
  catalog: Catalog;
  stakes: Stake[];
}

/**
 * The diffs, each marked with what the guard counts as taken. The guard compares the folds under
 * the old and the new catalog, not the stored rows, so a loss that a pending event causes is not
 * blamed on the change.
 */
function judged(transitions: readonly Transition[], before: Side, after: Side): CatalogDiff[] {
  const seen = diffsOf(transitions).map((diff): CatalogDiff => ({
    ...NOTHING_TAKEN,
    taken_plans: [],
    is_paused: false,
    ...diff,
  }));
  const byKey = new Map(seen.map((diff) => [sourceKeyOf(diff), diff]));
  const later = new Map(after.stakes.map((stake) => [sourceKeyOf(stake.source), stake]));
  for (const stake of before.stakes) {
    const { source } = stake;
    const taken = takenFrom(stake, before.catalog, later.get(sourceKeyOf(source)), after.catalog);
    if (!taken.needs_force) continue;
    const more = {
      ...taken,
      taken_plans: taken.taken.map(({ plan }) => plan),
      is_paused: !source.is_entitled,
    };
    const diff = byKey.get(sourceKeyOf(source));
    if (diff) Object.assign(diff, more);
    else seen.push({ ...diffOf({ before: source, after: source })!, ...more });
  }
  return seen;
}

function stakesOf(entities: readonly FoldedEntity[]): Stake[] {
  return entities.flatMap(
    ({ projection, folded }) => (folded && projection?.stakes?.(folded)) ?? [],
  );
}
