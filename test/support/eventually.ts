import pRetry from 'p-retry';

/** Repeats an assertion until it holds, and fails with its last error if it never does. */
export async function eventually(assertion, timeoutMs = 20_000) {
  const attempt = async () => {
    try {
      return await assertion();
    } catch (cause) {
      // p-retry gives up on a TypeError, which is what a row that is not there yet gives.
      throw new Error(cause.message, { cause });
    }
  };
  return pRetry(attempt, {
    retries: Infinity,
    maxRetryTime: timeoutMs,
    minTimeout: 10,
    maxTimeout: 100,
  });
}
