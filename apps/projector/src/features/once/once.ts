import { createHash } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { Raw } from 'typeorm';
import type { Store } from '#infra/database/connection';
import { HORIZON } from '#infra/database/horizon';
import { Refused, UserError } from '#infra/errors';
import { because } from '../../operation/refusal-codes.js';
import { IdempotencyKey } from './idempotency-key.entity.js';

const POLL_MS = 100;
/** A repeat waits for the first request only while that is recent enough to be running. */
const IS_RECENT = Raw((column) => `${column} BETWEEN now() - interval '30 seconds' AND ${HORIZON}`);

/**
 * Does the work for the first request with this key, and gives every repeat that result, on any
 * projector. A refusal frees the key. `request` is a flat record, and a repeat must have the same
 * one.
 *
 * If `store` is the work's own transaction, the key and the work commit together. If it is the
 * database, the key commits first. Work that is cut off is then never run again, and a repeat is
 * told that the result is unknown.
 */
export async function once<Result extends object>(
  store: Store,
  key: string | undefined,
  request: object,
  work: () => Promise<Result>,
): Promise<Result> {
  if (key === undefined) return work();
  const request_hash = hashOf(request);
  while (!(await claim(store, key, request_hash))) {
    const result = await resultOf(store, key, request_hash);
    if (result) return result as Result;
    await delay(POLL_MS);
  }

  const result = await work().catch(async (error: unknown) => {
    if (error instanceof UserError) await store.with(IdempotencyKey, (keys) => keys.delete(key));
    throw error;
  });
  await store.with(IdempotencyKey, (keys) => keys.update(key, { result }));
  return result;
}

function hashOf(request: object): string {
  const given = Object.entries(request).filter(([, value]) => value !== undefined);
  given.sort(([a], [b]) => (a < b ? -1 : 1));
  return createHash('sha256').update(JSON.stringify(given)).digest('hex');
}

async function claim(store: Store, key: string, request_hash: string): Promise<boolean> {
  const inserted = await store.with(IdempotencyKey, (keys) =>
    keys
      .createQueryBuilder()
      .insert()
      .values({ key, request_hash })
      .orIgnore()
      .returning('key')
      .execute(),
  );
  return (inserted.raw as unknown[]).length > 0;
}

/** Nothing while the first request runs, or once it has freed the key. */
function resultOf(store: Store, key: string, request_hash: string): Promise<object | null> {
  return store.with(IdempotencyKey, async (keys) => {
    const isRecent = await keys.existsBy({ key, claimed_at: IS_RECENT });
    const first = await keys.findOneBy({ key });
    if (!first) return null;
    if (first.request_hash !== request_hash) {
      throw new Refused(
        'This was already sent with other values. These ones changed nothing.',
        because('key_reused', {}),
      );
    }
    if (first.result || isRecent) return first.result;
    throw new Refused(
      'This was already sent, and left no result. It may or may not have taken effect.',
      because('result_unknown', {}),
    );
  });
}
