import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import pRetry from 'p-retry';
import { IsNull, LessThan, Raw } from 'typeorm';
import type { AccessDiff } from '#domain/access/access-diff';
import { Database } from '#infra/database/database';
import { NOW } from '#infra/database/instant-column';
import { InvalidInput, messageOf, NotFound } from '#infra/errors';
import { Log } from '#infra/log';
import { validate } from '#infra/validate';
import { problemOf } from '../http/problem.filter.js';
import { type Caller, CONSOLE_CALLER } from '../operation/caller.js';
import { type Page, pageOf, PositionPageInput } from '../operation/paging.js';
import { CONSOLE_ADVICE } from './advice.js';
import { Redirect } from './answer.js';
import { readPages, storePages } from './job-pages.js';
import type { JobResult, StoredResult } from './job-result.js';
import { Job, type Progress, type Task } from './job.entity.js';

type Work = (caller: Caller) => Promise<JobResult>;

const GONE = 'There is no such result. Each is kept for a week.';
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
      await jobs.delete({ alive_at: Raw((column) => `${column} < now() - interval '7 days'`) });
      return jobs.save({ task });
    });
    let mistake: InvalidInput | undefined;
    const watched: Work = (caller) =>
      work(caller).catch((error: unknown) => {
        if (error instanceof InvalidInput) mistake = error;
        throw error;
      });
    await Promise.race([this.perform(id, watched), delay(PATIENCE_MS, null, { ref: false })]);
    // That leads back to the form, with what was typed.
    if (mistake) throw mistake;
    return new Redirect(jobPath(id));
  }

  async find(id = ''): Promise<Job> {
    const job =
      /^[\da-f]{32}$/.test(id) &&
      (await this.database.with(Job, (jobs) => jobs.findOneBy({ job_id: id })));
    if (!job) throw new NotFound(GONE);
    return job;
  }

  /** Newest first. */
  async list(input: object): Promise<Page<Job>> {
    const { after, limit } = validate(PositionPageInput, input);
    const where = after ? { position: LessThan(Number(after)) } : {};
    const rows = await this.database.with(Job, (jobs) =>
      jobs.find({ where, order: { position: 'DESC' }, take: limit + 1 }),
    );
    return pageOf(rows, limit, (job) => String(job.position));
  }

  /** Some pages of who gains and who loses by a finished job. They count from 0. */
  async diffs(id: string, first: number, pages = 1): Promise<AccessDiff[]> {
    const diffs = await readPages(this.database, id, first, pages);
    if (diffs.length === 0) throw new NotFound(GONE);
    return diffs;
  }

  running(): Promise<Job[]> {
    return this.database.with(Job, (jobs) =>
      jobs.find({ where: { is_running: true }, order: { job_id: 'ASC' } }),
    );
  }

  private async perform(id: string, work: Work): Promise<void> {
    let progress: Progress | undefined;
    const save = (result?: StoredResult): Promise<unknown> =>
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
    const finish = async (): Promise<unknown> => {
      if (!result.diffs) return save(result);
      const { rows, ...counts } = result.diffs;
      await storePages(this.database, id, rows);
      return save({ ...result, diffs: counts });
    };
    await pRetry(finish, {
      retries: 4,
      shouldRetry: () => this.database.isOpen,
    }).catch(warn);
    clearInterval(heartbeat);
  }
}

export const jobPath = (id: string): string => `/jobs/${id}`;
