import { setTimeout as delay } from 'node:timers/promises';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { AccessDiff } from '#domain/access/access-diff';
import { Database, SCAN_TIMEOUT_MS } from '#infra/database/database';
import { Engine } from '../../engine/engine.js';
import { everyEntity, inBatches } from '../../engine/entity-batches.js';
import { type RefoldedFromLog, refoldFromLog } from '../../engine/refold-from-log.js';
import { ACCESS_DIFFS } from '../../operation/access-report.js';
import { DryRunInput } from '../../operation/inputs.js';
import { AdminCommand } from '../../operation/operation.js';
import { RefoldReport } from '../../operation/refold-report.js';
import { Field, Is, TEXTS } from '../../operation/shapes.js';
import { recordAction } from '../actions/record-action.js';

export class Reprojection extends RefoldReport {
  @Field(Is.flag) dry_run!: boolean;
  @Field(Is.whole) events!: number;
  /** The subscriptions, adjustments and other entities of which anything differed. */
  @Field(TEXTS) differing!: string[];
  @Field(ACCESS_DIFFS) shifts!: AccessDiff[];
}

/** Rebuilds the projection from the log, in place. */
export class Reproject extends AdminCommand<DryRunInput, Reprojection>(DryRunInput) {}

/** Long enough for a running projector to finish an event that has just arrived. */
const IN_FLIGHT_MS = 500;
const SECOND_LOOKS = 3;

@CommandHandler(Reproject)
export class ReprojectHandler implements ICommandHandler<Reproject> {
  constructor(
    private readonly database: Database,
    private readonly engine: Engine,
  ) {}

  async execute({ input: { dry_run = false }, caller }: Reproject): Promise<Reprojection> {
    if (!dry_run) await recordAction(this.database, caller, 'reproject', {});
    const total = caller.onProgress ? await this.countEvents() : 0;
    const refolded = await refoldFromLog(this.engine, everyEntity(this.engine), {
      isDryRun: dry_run,
      onEvents: (events) => caller.onProgress?.('Reprojecting', Math.min(events, total), total),
    });
    if (dry_run) return reportOf(await this.withoutWorkInFlight(refolded), dry_run);

    // A load with triggers switched off leaves the tallies behind.
    await this.database.transaction((tx) => tx.query('SELECT paddle.recount()'), {
      timeoutMs: SCAN_TIMEOUT_MS,
    });
    await recordAction(this.database, caller, 'reproject_finished', {
      events: refolded.events,
      differing: refolded.differing.length,
      shifts: refolded.diffs.length,
    });
    return reportOf(refolded, dry_run);
  }

  private async countEvents(): Promise<number> {
    const [row] = await this.database.transaction(
      (tx) => tx.query<{ count: number }>('SELECT count(*) FROM paddle.events'),
      { timeoutMs: SCAN_TIMEOUT_MS },
    );
    return row?.count ?? 0;
  }

  /** An event on its way to the projection is no difference, so a dry run looks again. */
  private async withoutWorkInFlight(first: RefoldedFromLog): Promise<RefoldedFromLog> {
    let latest = first;
    for (let look = 0; look < SECOND_LOOKS && latest.differing.length > 0; look++) {
      const before = latest.differing.length;
      await delay(IN_FLIGHT_MS);
      latest = await refoldFromLog(this.engine, inBatches(latest.differing, 100), {
        isDryRun: true,
      });
      if (latest.differing.length === before) break;
    }
    return { ...latest, events: first.events };
  }
}

function reportOf(
  { events, differing, diffs, setAside }: RefoldedFromLog,
  dry_run: boolean,
): Reprojection {
  return { dry_run, events, differing, shifts: diffs, set_aside: setAside };
}
