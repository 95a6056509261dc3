import type { Sql } from '#infra/database/connection';
import type { Engine } from './engine.js';
import { BATCH_SIZE } from './entity-batches.js';
import { claim, type Lane } from './queue.js';
import { refoldBatch } from './refold-batch.js';

/**
 * Refolds one batch of queued work, and removes it in the same transaction.
 * Returns how much that was, up to `size`, which means that there may be more.
 */
export async function refoldQueued(engine: Engine, lane: Lane, size = BATCH_SIZE): Promise<number> {
  let count = 0;
  const pick = async (tx: Sql): Promise<string[]> => {
    const { entityIds, claimed } = await claim(tx, lane, size);
    count = claimed;
    return entityIds;
  };
  await refoldBatch(engine, pick, { lane });
  return Math.min(count, size);
}
