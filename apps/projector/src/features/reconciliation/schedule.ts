import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Chores } from '#infra/app/chores';
import { Database } from '#infra/database/database';
import { messageOf } from '#infra/errors';
import { Log } from '#infra/log';
import { Settings } from '#infra/settings';
import { beginDueCheck } from './checks.js';
import { outcomeOf } from './failed-halfway.js';
import { reconcile, summaryOf } from './reconcile.command.js';
import { Runner } from './runner.js';

const POLL_MS = 10_000;

/** With a key set, reconciles whenever a check is due and no other instance is at it. */
@Injectable()
export class ReconciliationSchedule implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly runner: Runner,
    private readonly chores: Chores,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.repeat('Scheduling reconciliation', POLL_MS, (stopping) => this.round(stopping));
  }

  private async round(signal: AbortSignal): Promise<void> {
    const check = this.settings.PADDLE_API_KEY && (await beginDueCheck(this.database));
    if (!check) return;
    const { kind } = check;
    try {
      const { report, failure } = await outcomeOf(this.runner.run(check, reconcile, { signal }));
      const summary = { kind, ...summaryOf(report) };
      if (failure) this.log.warn({ ...summary, reason: failure.message }, 'Reconciliation failed');
      else this.log.info(summary, 'Reconciled with Paddle');
    } catch (error) {
      this.log.warn({ kind, reason: messageOf(error) }, 'Reconciliation failed');
    }
  }
}
