import { Injectable } from '@nestjs/common';
import pRetry from 'p-retry';
import { Any } from 'typeorm';
import { sourceIdOf } from '#domain/access/source';
import { type Catalog, type CatalogEdit, catalogEdits } from '#domain/catalog/catalog';
import type { Connection, Sql } from '#infra/database/connection';
import { Database } from '#infra/database/database';
import { lock } from '#infra/database/locks';
import { Refused, UserError } from '#infra/errors';
import { awaitRefolds } from '../../engine/await-refolds.js';
import { Engine } from '../../engine/engine.js';
import { inBatches } from '../../engine/entity-batches.js';
import { enqueue } from '../../engine/queue.js';
import type { Caller } from '../../operation/caller.js';
import { DryRunInput, IsFlag } from '../../operation/inputs.js';
import { withoutSetAside } from '../../operation/refold-report.js';
import { because } from '../../operation/refusal-codes.js';
import { recordAction } from '../actions/record-action.js';
import type { CatalogDiff, CatalogReport } from './catalog-report.js';
import { Mapping, readCatalog } from './mapping.entity.js';
import { previewCatalog } from './preview-catalog.js';

export class CatalogEditInput extends DryRunInput {
  @IsFlag() force?: boolean;
}

type Preview = Omit<CatalogReport, 'set_aside'>;

interface Attempt {
  report: Preview;
  /** The subscriptions whose replay it queued. */
  queued: string[];
}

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

  /** The slow preview runs without the lock, which stops projection. Under it, only news is read. */
  private async attempt(
    change: (catalog: Catalog) => Catalog,
    { dry_run = false, force = false }: CatalogEditInput,
    caller: Caller,
  ): Promise<Attempt> {
    const before = await readCatalog(this.database);
    const after = change(before);
    const edits = catalogEdits(before, after);

    const previewed = await affectedBy(this.database, edits);
    const shifts: CatalogDiff[] = [];
    let done = 0;
    for (const ids of inBatches([...previewed.keys()])) {
      const read = (tx: Connection): Promise<CatalogDiff[]> =>
        previewCatalog(this.engine, tx, ids, after);
      shifts.push(...(await this.database.transaction(read, { isReadOnly: true, isByKey: true })));
      caller.onProgress?.('Checking', (done += ids.length), previewed.size);
    }
    const report = guarded({ dry_run, edits, subscriptions: previewed.size, shifts }, force);
    if (dry_run) return { report, queued: [] };

    return this.database.transaction(async (tx) => {
      await lock(tx, 'catalog');
      if (catalogEdits(before, await readCatalog(tx)).length > 0) {
        throw new Overtaken('Others keep changing the catalog. Try again.');
      }
      const affected = await affectedBy(tx, edits);
      const moved = new Set(
        [...affected.keys()].filter((id) => affected.get(id) !== previewed.get(id)),
      );
      const current = [
        ...shifts.filter((shift) => !moved.has(sourceIdOf(shift))),
        ...(await previewCatalog(this.engine, tx, [...moved], after)),
      ];
      const final = guarded({ ...report, subscriptions: affected.size, shifts: current }, force);

      await write(tx, edits);
      const queued = [...affected.keys()];
      await enqueue(tx, queued);
      if (edits.length > 0) await recordAction(tx, caller, 'catalog', { edits, force });
      return { report: final, queued };
    });
  }
}

function guarded(preview: Omit<Preview, 'needs_force'>, force: boolean): Preview {
  const losers = preview.shifts.filter((shift) => shift.taken_plans.length > 0);
  const report = { ...preview, needs_force: losers.length > 0 };
  if (!report.needs_force || force || preview.dry_run) return report;
  throw new Refused(
    `This would take a plan or some of its quantity from paying subscriptions (${losers.length}), ` +
      'or leave it only held. Nothing was changed.',
    because('needs_force', { losers: losers.length }),
    { shifts: losers },
  );
}

/**
 * The last event of each subscription that ever had an edited id, by subscription. Those that wait
 * for a mapping added with SQL come too, so that every edit leaves the projection current.
 */
async function affectedBy(sql: Sql, edits: CatalogEdit[]): Promise<Map<string, string>> {
  const rows = await sql.query<{ subscription_id: string; last_event_id: string }>(
    `SELECT subscription_id, last_event_id FROM paddle.subscriptions
     WHERE EXISTS (SELECT FROM unnest(catalog_ids) AS id WHERE id = ANY ($1))
        OR subscription_id IN (
          SELECT subscription_id FROM paddle.unmapped_items
          WHERE price_id IN (SELECT paddle_id FROM paddle.catalog)
             OR product_id IN (SELECT paddle_id FROM paddle.catalog))`,
    [edits.map((edit) => edit.paddle_id)],
  );
  return new Map(rows.map((row) => [row.subscription_id, row.last_event_id]));
}

async function write(tx: Connection, edits: CatalogEdit[]): Promise<void> {
  const removed = edits.filter(({ to }) => to === null).map(({ paddle_id }) => paddle_id);
  const mappings = edits.flatMap(({ paddle_id, to }) =>
    to === null ? [] : { paddle_id, plan: to },
  );
  await tx.query("SET LOCAL paddle.is_guarded_edit = 'on'");
  await tx.with(Mapping, async (catalog) => {
    await catalog.delete({ paddle_id: Any(removed) });
    for (const batch of inBatches(mappings)) await catalog.upsert(batch, ['paddle_id']);
  });
}
