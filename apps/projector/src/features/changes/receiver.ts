import { createHash } from 'node:crypto';
import { once } from 'node:events';
import got, { type PlainResponse } from 'got';
import { Webhook } from 'standardwebhooks';
import type { ChangeRow } from '../../engine/change-feed.js';

/** The site's endpoint for changes, which takes them as Standard Webhooks. */
export class Receiver {
  private readonly signer: Webhook;

  constructor(
    private readonly url: string,
    secret: string,
    private readonly timeoutMs: number,
  ) {
    this.signer = new Webhook(secret);
  }

  /** Throws unless the answer is a 2xx. No message repeats the URL, which may hold a secret. */
  async post(feedId: string, change: ChangeRow, signal: AbortSignal): Promise<void> {
    const [id, now] = [messageIdOf(feedId, change), new Date()];
    const body = JSON.stringify({
      type: 'access.changed',
      timestamp: change.changed_at,
      data: change,
    });
    const request = got.stream.post(this.url, {
      body,
      headers: {
        'content-type': 'application/json',
        'user-agent': 'paddle-ledger',
        'webhook-id': id,
        'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
        'webhook-signature': this.signer.sign(id, now, body),
      },
      followRedirect: false,
      throwHttpErrors: false,
      decompress: false,
      timeout: { request: this.timeoutMs },
      signal,
    });
    // Only the status counts. The rest is drained, so that the connection can be used again.
    request.on('error', () => undefined).resume();
    // got lets go of the signal only when its stream is destroyed, which its end does not do.
    request.on('end', () => request.destroy());
    const [{ statusCode }] = (await once(request, 'response')) as [PlainResponse];
    if (statusCode < 200 || statusCode > 299) {
      const advice = statusCode < 400 ? ' Redirects are not followed: give the final URL.' : '';
      throw new Error(`CHANGES_URL answered ${statusCode}.${advice}`);
    }
  }
}

/** The moment counts too, so that a restore under a slow clock cannot repeat an id. */
function messageIdOf(feedId: string, { position, changed_at }: ChangeRow): string {
  const digest = createHash('sha256').update(`${feedId} ${position} ${changed_at}`).digest('hex');
  return `msg_${digest.slice(0, 32)}`;
}
