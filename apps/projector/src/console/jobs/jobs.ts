import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import pRetry from 'p-retry';
import { Database } from '#infra/database/database';
import { messageOf, NotFound } from '#infra/errors';
import { Log } from '#infra/log';
import { type Caller, CONSOLE_CALLER } from '../../admin/caller.js';
import { problemOf } from '../../api/problem.filter.js';
import type { Section } from '../parts/page.js';
import { Redirect } from '../answer.js';
import type { Outcome } from './outcome.js';

interface Task {
  title: string;
  under: Section;
  /** The page that it was started from. */
  back: string;
}

export interface Progress {
  step: string;
  done: number;
  total: number;
}

export interface Job {
  job_id: string;
  task: Task;
  progress: Progress | null;
  outcome: Outcome | null;
  /** False with no outcome, once the projector that ran it has gone. */
  is_running: boolean;
}

type Work = (caller: Caller) => Promise<Outcome>;

const HEARTBEAT_MS = 500;
/** Work that ends within this time goes straight to its outcome. */
const PATIENCE_MS = 700;
const JOBS = `
  SELECT *, outcome IS NULL AND alive_at > now() - interval '30 seconds' AS is_running
  FROM paddle.console_jobs`;

/**
 * Runs what may outlast a request. Progress and outcome go to the database, since the next request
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
    const [row] = await this.database.query<{ job_id: string }>(
      `WITH expired AS (DELETE FROM paddle.console_jobs WHERE alive_at < now() - interval '1 day')
       INSERT INTO paddle.console_jobs (task) VALUES ($1) RETURNING job_id`,
      [JSON.stringify(task)],
    );
    const id = row!.job_id;
    await Promise.race([this.perform(id, work), delay(PATIENCE_MS, null, { ref: false })]);
    return new Redirect(jobPath(id));
  }

  async find(id = ''): Promise<Job> {
    const [job] = /^[\da-f]{32}$/.test(id)
      ? await this.database.query<Job>(`${JOBS} WHERE job_id = $1`, [id])
      : [];
    if (!job) throw new NotFound('There is no such result. Each is kept for a day.');
    return job;
  }

  running(): Promise<Job[]> {
    return this.database.query<Job>(
      `SELECT * FROM (${JOBS}) jobs WHERE is_running ORDER BY job_id`,
    );
  }

  private async perform(id: string, work: Work): Promise<void> {
    let progress: Progress | undefined;
    const save = (outcome?: Outcome): Promise<unknown> =>
      this.database.query(
        `UPDATE paddle.console_jobs SET alive_at = now(), progress = $2, outcome = $3
         WHERE job_id = $1 AND outcome IS NULL`,
        [id, JSON.stringify(progress), JSON.stringify(outcome)],
      );
    const warn = (error: unknown): void =>
      this.log.warn({ reason: messageOf(error) }, "A job's state was not saved");

    let beat: Promise<unknown> | undefined;
    const heartbeat = setInterval(() => {
      beat ??= save()
        .catch(warn)
        .finally(() => (beat = undefined));
    }, HEARTBEAT_MS).unref();
    const outcome = await work({
      ...CONSOLE_CALLER,
      onProgress: (step, done, total) => (progress = { step, done, total }),
    }).catch((error: unknown): Outcome => ({
      tone: 'bad',
      headline: 'This did not go through',
      detail: problemOf(error, this.log).detail,
    }));
    clearInterval(heartbeat);
    await pRetry(() => save(outcome), {
      retries: 4,
      shouldRetry: () => this.database.isOpen,
    }).catch(warn);
  }
}

export const jobPath = (id: string): string => `/jobs/${id}`;
