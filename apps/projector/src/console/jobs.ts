import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import pRetry from 'p-retry';
import { IsNull, Raw } from 'typeorm';
import { Database } from '#infra/database/database';
import { NOW } from '#infra/database/instant-column';
import { messageOf, NotFound } from '#infra/errors';
import { Log } from '#infra/log';
import { problemOf } from '../http/problem.filter.js';
import { type Caller, CONSOLE_CALLER } from '../operation/caller.js';
import { CONSOLE_ADVICE } from './advice.js';
import { Redirect } from './answer.js';
import type { JobResult } from './job-result.js';
import { Job, type Progress, type Task } from './job.entity.js';

type Work = (caller: Caller) => Promise<JobResult>;

const HEARTBEAT_MS = 500;
/** Work that ends within this time goes straight to its result. */
const PATIENCE_MS = 700;

/**
 * Runs what may outlast a request. Progress and result go to the database, since the next request
 * may reach another projector.
 */
@Injectable()
export class Jobs {
  constructor(
    private readonly database: Database,
    private readonly log: Log,
  ) {}

  /** Leads to the job's page. */
  async start(task: Task, work: Work): Promise<Redirect> {
    const { job_id: id } = await this.database.with(Job, async (jobs) => {
      await jobs.delete({ alive_at: Raw((column) => `${column} < now() - interval '1 day'`) });
      return jobs.save({ task });
    });
    await Promise.race([this.perform(id, work), delay(PATIENCE_MS, null, { ref: false })]);
    return new Redirect(jobPath(id));
  }

  async find(id = ''): Promise<Job> {
    const job =
      /^[\da-f]{32}$/.test(id) &&
      (await this.database.with(Job, (jobs) => jobs.findOneBy({ job_id: id })));
    if (!job) throw new NotFound('There is no such result. Each is kept for a day.');
    return job;
  }

  running(): Promise<Job[]> {
    return this.database.with(Job, (jobs) =>
      jobs.find({ where: { is_running: true }, order: { job_id: 'ASC' } }),
    );
  }

  private async perform(id: string, work: Work): Promise<void> {
    let progress: Progress | undefined;
    const save = (result?: JobResult): Promise<unknown> =>
      this.database.with(Job, (jobs) =>
        jobs.update({ job_id: id, result: IsNull() }, { alive_at: NOW, progress, result }),
      );
    const warn = (error: unknown): void =>
      this.log.warn({ reason: messageOf(error) }, "A job's state was not saved");

    let beat: Promise<unknown> | undefined;
    const heartbeat = setInterval(() => {
      beat ??= save()
        .catch(warn)
        .finally(() => (beat = undefined));
    }, HEARTBEAT_MS).unref();
    const result = await work({
      ...CONSOLE_CALLER,
      onProgress: (step, done, total) => (progress = { step, done, total }),
    }).catch((error: unknown): JobResult => ({
      tone: 'bad',
      headline: 'This did not go through',
      detail: problemOf(error, this.log, CONSOLE_ADVICE).detail,
    }));
    clearInterval(heartbeat);
    await pRetry(() => save(result), {
      retries: 4,
      shouldRetry: () => this.database.isOpen,
    }).catch(warn);
  }
}

export const jobPath = (id: string): string => `/jobs/${id}`;
