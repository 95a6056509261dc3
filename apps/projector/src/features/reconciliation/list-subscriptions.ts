import { type Instant, instantOf } from '#domain/instant';
import { asId, asObject, parseJson, quote } from '#domain/json';
import { readSubscription, type SubscriptionFacts } from '#domain/subscription/read-subscription';
import { PaddleApiError } from '#infra/paddle/api-error';
import type { Run } from './run.js';

/** A subscription as Paddle's API showed it. */
export interface Listed {
  id: string;
  json: string;
  facts: SubscriptionFacts;
  fetched_at: Instant;
}

/** Every subscription that Paddle has, a page at a time. */
export async function* listSubscriptions(run: Run, step: string): AsyncGenerator<Listed[]> {
  let done = 0;
  for await (const { entries, estimatedTotal } of run.api.subscriptions()) {
    const fetched_at = instantOf(new Date());
    yield entries.map((json) => readListed(json, fetched_at));
    done += entries.length;
    run.onProgress?.(step, done, Math.max(done, estimatedTotal ?? 0));
  }
}

function readListed(json: string, fetched_at: Instant): Listed {
  const data = asObject(parseJson(json));
  const id = asId(data.id);
  if (!id) {
    throw new PaddleApiError(
      `Paddle listed a subscription whose id is ${quote(data.id)}. Check PADDLE_API_URL.`,
    );
  }
  return { id, json, fetched_at, facts: readSubscription(data, `{"data":${json}}`) };
}
