import type { Lab } from '../lab/lab.js';
import { timed } from '../lab/timing.js';
import { cpuMicroseconds } from '../lab/usage.js';
import { CONNECTIONS, type Generator } from '../load/generator.js';
import type { Contender } from './contenders.js';
import type { Load } from './mixes.js';

export interface Round {
  /** Until the last answer, or until the backlog is empty where there is one. */
  perSecond: number;
  p99Ms: number;
  oneConnectionMs: number;
  /** Microseconds for each event, by process. */
  cpu: Record<string, number>;
}

/** Loads a contender, in the same way whichever it is, and checks what it stored. */
export async function runRound(
  lab: Lab,
  generator: Generator,
  contender: Contender,
  { stream, warmUp, measured, oneByOne }: Load,
): Promise<Round> {
  const { servers, finish } = contender;
  const job = { url: servers[0]!.url, stream, connections: CONNECTIONS };
  await generator.run({ ...job, from: 0, count: warmUp });
  await finish?.();

  const fire = await generator.prepare({ ...job, from: warmUp, count: measured });
  await lab.server.query('CHECKPOINT');
  const processes = [
    ...servers,
    { name: 'PostgreSQL', pid: lab.postgres.cluster.pid! },
    { name: 'generator', pid: generator.pid },
  ].map(({ name, pid }) => ({ name, pid, before: cpuMicroseconds(pid) }));
  let p99Ms = NaN;
  const elapsedMs = await timed(async () => {
    ({ p99Ms } = await fire());
    await finish?.();
  });
  const cpu = Object.fromEntries(
    processes.map(({ name, pid, before }) => [name, (cpuMicroseconds(pid) - before) / measured]),
  );

  const from = warmUp + measured;
  const alone = await generator.run({ ...job, from, count: oneByOne, connections: 1 });
  await finish?.();
  await contender.check(stream, from + oneByOne);
  return { perSecond: (measured / elapsedMs) * 1000, p99Ms, oneConnectionMs: alone.medianMs, cpu };
}
