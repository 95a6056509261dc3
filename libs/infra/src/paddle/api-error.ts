import type { RequestError } from 'got';
import type { Environment } from '#domain/log/envelope';
import { UserError } from '../errors.js';

/** Paddle could not be asked. It never has a `cause`, since the HTTP client's errors hold the key. */
export class PaddleApiError extends UserError {}

export interface Endpoint {
  path: string;
  permission: string;
}

const KEY_PREFIXES = { production: 'pdl_live_', sandbox: 'pdl_sdbx_' };

export function checkKeyEnvironment(key: string, environment: Environment): void {
  const other = environment === 'sandbox' ? 'production' : 'sandbox';
  if (key.startsWith(KEY_PREFIXES[other])) {
    throw new PaddleApiError(
      `PADDLE_API_KEY is a ${other} key, but PADDLE_ENVIRONMENT is ${environment}. ` +
        `Use a key that starts with ${KEY_PREFIXES[environment]}.`,
    );
  }
}

export function explain(error: RequestError, endpoint: Endpoint, origin: string): PaddleApiError {
  return new PaddleApiError(reasonFor(error, endpoint, origin));
}

function reasonFor(error: RequestError, { path, permission }: Endpoint, origin: string): string {
  const status = error.response?.statusCode ?? 0;
  const code = /"code"\s*:\s*"(\w{1,80})"/.exec(String(error.response?.body))?.[1];
  const answer = `${origin} answered GET /${path} with ${status}${code ? ` (${code})` : ''}.`;

  if (status < 300) {
    return `Cannot reach Paddle's API at ${origin} (${error.code}). Check the network and PADDLE_API_URL.`;
  }
  if (code === 'forbidden') {
    return (
      `PADDLE_API_KEY lacks the permission ${permission}. Add it in Paddle, under Developer ` +
      'tools > Authentication. A key with no pdl_ prefix may instead be of the other environment.'
    );
  }
  if (code && (status === 401 || status === 403)) {
    return (
      `Paddle does not accept PADDLE_API_KEY (${code}): it has expired, was revoked or is ` +
      'mistyped. Create a new one in Paddle, under Developer tools > Authentication.'
    );
  }
  if (status === 429) {
    return `${answer} The rate limit that this address shares with the site is used up. Try again later.`;
  }
  if (status >= 500) return `${answer} Paddle is having trouble. Try again later.`;
  if (status < 400) return `${answer} Redirects are not followed. Check PADDLE_API_URL.`;
  return `${answer} Check PADDLE_API_URL, and any proxy on the way.`;
}
