import { createHash } from 'node:crypto';
import { SNAPSHOT_EVENT_TYPE } from '#domain/event';
import { type Instant, instantOf } from '#domain/instant';
import { asId, asObject, parseJson, quote } from '#domain/json';
import { readSubscription, type SubscriptionFacts } from '#domain/read-subscription';
import type { NewEvent } from '#infra/append-events';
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

/**
 * The event that records a listed subscription. Its id follows from what it says, so the log takes
 * it once. `supersedes` names an event of the same version that it must be placed after anyway.
 */
export function snapshotOf({ id, json, facts, fetched_at }: Listed, supersedes?: string): NewEvent {
  const digest = createHash('sha256').update(JSON.stringify([id, facts, supersedes]));
  const head = {
    event_id: `snap_${digest.digest('hex').slice(0, 32)}`,
    event_type: SNAPSHOT_EVENT_TYPE,
    occurred_at: fetched_at,
  };
  const body = `${JSON.stringify(head).slice(0, -1)},"data":${json}}`;
  return { envelope: { ...head, entity_id: id }, body: Buffer.from(body) };
}

export async function countSubscriptions({ database }: Run): Promise<number> {
  const [row] = await database.query<{ count: number }>(
    'SELECT count(*) FROM paddle.subscriptions',
  );
  return row?.count ?? 0;
}
