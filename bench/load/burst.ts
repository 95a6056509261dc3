import type { Sql } from '#infra/database/connection';
import { drained } from '../lab/ledger.js';
import { timed } from '../lab/timing.js';
import { CONNECTIONS, type Generator, type Job } from './generator.js';
import { expectLatest, type Stream } from './stream.js';

/** Sends events at full speed, and gives how many a second were applied. */
export async function appliedPerSecond(
  generator: Generator,
  sql: Sql,
  job: Omit<Job, 'connections'> & { stream: Stream },
): Promise<number> {
  const fire = await generator.prepare({ ...job, connections: CONNECTIONS });
  const elapsedMs = await timed(() => fire().then(() => drained(sql)));
  await expectLatest(sql, 'paddle.subscriptions', job.stream, job.from + job.count);
  return (job.count / elapsedMs) * 1000;
}
