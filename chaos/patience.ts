import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import { RequestError } from 'got';
import { DatabaseUnavailable } from '#infra/database/faults';

/** Time for an upgrade to refold a long log. */
const PATIENCE_MS = 900_000;
const POLL_MS = 50;
const PAUSE_MS = { least: 100, most: 3000 };
const NO_ANSWER = ['ECONNREFUSED', 'ECONNRESET', 'EPIPE', 'ETIMEDOUT'];

type Attempt<T> = () => Promise<T> | T;

/** Gives false if the database or the app was away, which faults explain. Any other error stands. */
export async function unlessAway<T>(attempt: Attempt<T>): Promise<T | false> {
  try {
    return await attempt();
  } catch (error) {
    const isAppAway =
      error instanceof RequestError &&
      (error.response?.statusCode === 503 || NO_ANSWER.includes(error.code));
    if (isAppAway || error instanceof DatabaseUnavailable) return false;
    throw error;
  }
}

/** Repeats an attempt for as long as it gives false or meets an outage. */
export async function until<T>(goal: string, attempt: Attempt<T | false>): Promise<T> {
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    const result = await unlessAway(attempt);
    if (result !== false) return result;
    assert(performance.now() < deadline, `Gave up waiting until ${goal}.`);
    await delay(POLL_MS);
  }
}

/** Looks again and again, through outages, and pauses longer after a slow look. */
export async function watch(look: () => Promise<unknown>, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const start = performance.now();
    await unlessAway(look);
    await delay(Math.min(PAUSE_MS.least + 9 * (performance.now() - start), PAUSE_MS.most));
  }
}
