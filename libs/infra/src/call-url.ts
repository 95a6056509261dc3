import { once } from 'node:events';
import type { PlainResponse } from 'got';
import { UserError } from './errors.js';

export const ANSWER_TIMEOUT_MS = 10_000;

interface Call {
  /** JSON to POST. Without it the call is a GET. */
  body?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  timeoutMs?: number;
}

/**
 * Calls the URL that a setting holds, and throws unless the answer is a 2xx. The URL may be a
 * secret, so an error has the setting's name, and no part of the URL or of the answer's body.
 */
export async function callUrl(setting: string, url: string, call: Call): Promise<void> {
  const status = await statusOf(url, call).catch(({ code }: { code?: string }) => {
    const fault = code === 'ETIMEDOUT' ? 'did not answer in time' : `was not reached (${code})`;
    throw new UserError(`${setting} ${fault}.`);
  });
  if (status < 200 || status > 299) {
    const advice = status < 400 ? ' Redirects are not followed: give the final URL.' : '';
    throw new UserError(`${setting} answered ${status}.${advice}`);
  }
}

async function statusOf(
  url: string,
  { body, headers, signal, timeoutMs = ANSWER_TIMEOUT_MS }: Call,
): Promise<number> {
  // Loaded on demand, or every command would wait for the HTTP client.
  const { default: got } = await import('got');
  const request = got.stream(url, {
    method: body ? 'POST' : 'GET',
    body,
    headers: {
      ...(body && { 'content-type': 'application/json' }),
      'user-agent': 'paddle-ledger',
      ...headers,
    },
    followRedirect: false,
    throwHttpErrors: false,
    decompress: false,
    timeout: { request: timeoutMs },
    signal,
  });
  // Only the status counts. The rest is drained, so that the connection can be used again.
  request.on('error', () => undefined).resume();
  // got lets go of the signal only when its stream is destroyed, which its end does not do.
  request.on('end', () => request.destroy());
  const [{ statusCode }] = (await once(request, 'response')) as [PlainResponse];
  return statusCode;
}
