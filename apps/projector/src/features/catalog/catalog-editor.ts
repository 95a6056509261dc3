import { Injectable } from '@nestjs/common';
import pRetry from 'p-retry';
import { fingerprintOf, lossOf } from '#domain/access/fingerprint';
import { sourceIdOf } from '#domain/access/source';
import type { Catalog } from '#domain/catalog/catalog';
import { catalogEdits, type CatalogEdits, isEdited } from '#domain/catalog/catalog-edits';
import { tidied } from '#domain/catalog/plans';
import type { Connection } from '#infra/database/connection';
import { Database } from '#infra/database/database';
import { lock } from '#infra/database/locks';
import { UserError } from '#infra/errors';
import { awaitRefolds } from '../../engine/await-refolds.js';
import { appendChanges } from '../../engine/change-feed.js';
import { Engine } from '../../engine/engine.js';
import { inBatches } from '../../engine/entity-batches.js';
import { enqueue } from '../../engine/queue.js';
import type { Caller } from '../../operation/caller.js';
import { ConsentInput, LossRefused, requireConsent } from '../../operation/consent.js';
import { IsFlag } from '../../operation/inputs.js';
import { withoutSetAside } from '../../operation/refold-report.js';
import { because } from '../../operation/refusal-codes.js';
import { recordAction } from '../actions/record-action.js';
import { forgetEndedDismissals } from '../attention/dismissals.js';
import { affectedBy, affectedIds } from './affected-entities.js';
import type { CatalogDiff, CatalogReport } from './catalog-report.js';
import { previewCatalog, previewGrants } from './preview-catalog.js';
import { readCatalog, writeCatalog } from './stored-catalog.js';

export class CatalogEditInput extends ConsentInput {
  @IsFlag() force?: boolean;
}

type Preview = Omit<CatalogReport, 'set_aside'>;

interface Attempt {
  report: Preview;
  /** The entities whose replay it queued. */
  queued: string[];
}

/** Another change was saved between this one's preview and its lock, so it starts again. */
class Overtaken extends UserError {}

/** Changes the catalog behind its guard, and replays what the change affects. */
@Injectable()
export class CatalogEditor {
  constructor(
    private readonly database: Database,
    private readonly engine: Engine,
  ) {}

  async edit(
    change: (catalog: Catalog) => Catalog,
    options: CatalogEditInput,
    caller: Caller,
  ): Promise<CatalogReport> {
    const { report, queued } = await pRetry(() => this.attempt(change, options, caller), {
      minTimeout: 10,
      randomize: true,
      shouldRetry: ({ error }) => error instanceof Overtaken,
    });
    const set_aside = report.dry_run
      ? []
      : await awaitRefolds(this.engine, queued, caller.onProgress);
    return { ...report, shifts: withoutSetAside(report.shifts, set_aside), set_aside };
  }

  /**
   * Previews the change, and then saves it. The catalog's lock stops all projection, so the slow
   * preview runs before it is taken. Under the lock, only the entities that have changed since are
   * previewed again.
   */
  private async attempt(
    change: (catalog: Catalog) => Catalog,
    options: CatalogEditInput,
    caller: Caller,
  ): Promise<Attempt> {
    const { database, engine } = this;
    const before = await database.transaction(readCatalog, { isReadOnly: true });
    const after = tidied(change(before));
    const edits = catalogEdits(before, after);
    const paddleIds = affectedIds(edits, before);

    const previewed = await database.transaction((tx) => affectedBy(tx, paddleIds));
    const diffs: CatalogDiff[] = [];
    let done = 0;
    for (const ids of inBatches([...previewed.keys()])) {
      const read = (tx: Connection): Promise<CatalogDiff[]> =>
        previewCatalog(engine, tx, ids, before, after);
      diffs.push(...(await database.transaction(read, { isReadOnly: true, isByKey: true })));
      caller.onProgress?.('Checking', (done += ids.length), previewed.size);
    }
    const ofGrants = (await previewGrants(database, before, after)).diffs;
    const preview = guarded(edits, [...previewed.keys()], [...diffs, ...ofGrants], options);
    if (preview.dry_run) return { report: preview, queued: [] };

    return database.transaction(async (tx) => {
      await lock(tx, 'catalog');
      if (isEdited(catalogEdits(before, await readCatalog(tx)))) {
        throw new Overtaken('Others keep changing the catalog. Try again.');
      }
      const affected = await affectedBy(tx, paddleIds);
      const queued = [...affected.keys()];
      const moved = new Set(queued.filter((id) => affected.get(id) !== previewed.get(id)));
      const grants = await previewGrants(tx, before, after);
      const current = [
        ...diffs.filter((diff) => !moved.has(sourceIdOf(diff))),
        ...(await previewCatalog(engine, tx, [...moved], before, after)),
        ...grants.diffs,
      ];
      const report = guarded(edits, queued, current, options);

      if (isEdited(edits)) {
        await save(tx, after, edits);
        await recordAction(tx, caller, 'catalog', { ...edits, force: options.force ?? false });
      }
      await enqueue(tx, queued);
      await appendChanges(tx, grants.transitions);
      return { report, queued };
    });
  }
}

/** The report of a change. It throws if the change needs a consent or a `force` that was not given. */
function guarded(
  edits: CatalogEdits,
  entityIds: readonly string[],
  shifts: CatalogDiff[],
  options: CatalogEditInput,
): Preview {
  const { dry_run = false, force = false } = options;
  const losers = shifts.filter((diff) => diff.needs_force);
  const transactions = entityIds.filter((id) => id.startsWith('txn_')).length;
  const subscriptions = entityIds.length - transactions;
  const [needs_force, fingerprint] = [losers.length > 0, fingerprintOf(shifts)];
  const report = {
    dry_run,
    ...edits,
    subscriptions,
    transactions,
    shifts,
    needs_force,
    fingerprint,
  };
  requireConsent(options, report);
  if (!needs_force || force || dry_run) return report;
  throw new LossRefused(
    `This would take a plan, some of its quantity, a feature or all access from those who have it (${losers.length}), ` +
      'or leave it only held. Nothing was changed.',
    because('needs_force', { losers: losers.length }),
    { shifts: shifts.filter(lossOf), fingerprint, needs_force },
  );
}

async function save(tx: Connection, catalog: Catalog, edits: CatalogEdits): Promise<void> {
  await forgetEndedDismissals(tx);
  await writeCatalog(tx, catalog, edits);
  // A plan that stops being stackable can make duplicates of subscriptions that have not changed.
  if (edits.plan_edits.some(({ from, to }) => from?.stackable && !to?.stackable)) {
    await tx.query(
      'SELECT paddle.suspect_duplicates(ARRAY(SELECT DISTINCT account_id FROM paddle.subscriptions))',
    );
  }
}
