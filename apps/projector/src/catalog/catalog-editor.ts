import { Injectable } from '@nestjs/common';
import pRetry from 'p-retry';
import { type Catalog, type CatalogEdit, catalogEdits } from '#domain/catalog';
import type { Connection, Sql } from '#infra/database/connection';
import { Database } from '#infra/database/database';
import { lock } from '#infra/database/locks';
import { Refused, UserError } from '#infra/errors';
import type { Caller } from '../admin/caller.js';
import { DryRunInput, IsFlag } from '../admin/inputs.js';
import { recordAction } from '../admin/record-action.js';
import type { Stored } from '../admin/stored.js';
import { inBatches } from '../projection/entity-batches.js';
import { enqueue } from '../projection/queue.js';
import { settle } from '../projection/settle.js';
import { type CatalogShift, previewCatalog } from './preview-catalog.js';
import { readCatalog } from './show-catalog.query.js';

export class CatalogEditInput extends DryRunInput {
  @IsFlag() force?: boolean;
}

interface Preview {
  dry_run: boolean;
  edits: CatalogEdit[];
  /** How many subscriptions are replayed. */
  subscriptions: number;
  shifts: CatalogShift[];
  needs_force: boolean;
}

export type CatalogReport = Preview & Stored;

interface Attempt {
  report: Preview;
  /** The subscriptions whose replay it queued. */
  queued: string[];
}

class Overtaken extends UserError {}

/** Changes the catalog behind its guard, and replays what the change affects. */
@Injectable()
export class CatalogEditor {
  constructor(private readonly database: Database) {}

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
    const set_aside = report.dry_run ? [] : await settle(this.database, queued, caller.onProgress);
    return { ...report, set_aside };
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
    const shifts: CatalogShift[] = [];
    let done = 0;
    for (const ids of inBatches([...previewed.keys()])) {
      const read = (tx: Connection): Promise<CatalogShift[]> => previewCatalog(tx, ids, after);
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
        ...shifts.filter((shift) => !moved.has(shift.subscription_id)),
        ...(await previewCatalog(tx, [...moved], after)),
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
    `This would take a plan from paying subscriptions (${losers.length}), or leave it only held. ` +
      'Nothing was changed. If you mean it, repeat it with force.',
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

async function write(tx: Sql, edits: CatalogEdit[]): Promise<void> {
  await tx.query("SET LOCAL paddle.is_guarded_edit = 'on'");
  await tx.query(
    `WITH edits AS (SELECT * FROM json_to_recordset($1) AS e(paddle_id text, "to" text)),
     removed AS (
       DELETE FROM paddle.catalog WHERE paddle_id IN (SELECT paddle_id FROM edits WHERE "to" IS NULL)
     )
     INSERT INTO paddle.catalog SELECT paddle_id, "to" FROM edits WHERE "to" IS NOT NULL
     ON CONFLICT (paddle_id) DO UPDATE SET plan = excluded.plan`,
    [JSON.stringify(edits)],
  );
}
