import { setTimeout as delay } from 'node:timers/promises';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Database, SCAN_TIMEOUT_MS } from '#infra/database/database';
import { DryRunInput } from '../admin/inputs.js';
import { AdminCommand } from '../admin/operation.js';
import { recordAction } from '../admin/record-action.js';
import { everyEntity, inBatches } from './entity-batches.js';
import { rebuild, type Rebuilt } from './rebuild.js';

export interface Reprojection extends Rebuilt {
  dry_run: boolean;
}

/** Rebuilds the projection from the log, in place. */
export class Reproject extends AdminCommand<DryRunInput, Reprojection>(DryRunInput) {}

/** Long enough for a running projector to finish an event that has just arrived. */
const IN_FLIGHT_MS = 500;
const SECOND_LOOKS = 3;

@CommandHandler(Reproject)
export class ReprojectHandler implements ICommandHandler<Reproject> {
  constructor(private readonly database: Database) {}

  async execute({ input: { dry_run = false }, caller }: Reproject): Promise<Reprojection> {
    if (!dry_run) await recordAction(this.database, caller, 'reproject', {});
    const total = caller.onProgress ? await this.countEvents() : 0;
    const rebuilt = await rebuild(this.database, everyEntity(this.database), dry_run, (events) =>
      caller.onProgress?.('Reprojecting', Math.min(events, total), total),
    );
    if (dry_run) return { dry_run, ...(await this.withoutWorkInFlight(rebuilt)) };

    // A load with triggers switched off leaves the tallies behind.
    await this.database.transaction((tx) => tx.query('SELECT paddle.recount()'), {
      timeoutMs: SCAN_TIMEOUT_MS,
    });
    await recordAction(this.database, caller, 'reproject_finished', {
      events: rebuilt.events,
      differing: rebuilt.differing.length,
      shifts: rebuilt.shifts.length,
    });
    return { dry_run, ...rebuilt };
  }

  private async countEvents(): Promise<number> {
    const [row] = await this.database.transaction(
      (tx) => tx.query<{ count: number }>('SELECT count(*) FROM paddle.events'),
      { timeoutMs: SCAN_TIMEOUT_MS },
    );
    return row?.count ?? 0;
  }

  /** An event on its way to the projection is no difference, so a dry run looks again. */
  private async withoutWorkInFlight(first: Rebuilt): Promise<Rebuilt> {
    let latest = first;
    for (let look = 0; look < SECOND_LOOKS && latest.differing.length > 0; look++) {
      const before = latest.differing.length;
      await delay(IN_FLIGHT_MS);
      latest = await rebuild(this.database, inBatches(latest.differing, 100), true);
      if (latest.differing.length === before) break;
    }
    return { ...latest, events: first.events };
  }
}
