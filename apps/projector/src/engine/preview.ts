import type { Engine } from './engine.js';
import { refold, type Refolded, type RefoldOptions } from './refold.js';

/** What a refold of these entities would change. It reads one snapshot, and writes nothing. */
export function previewRefold(
  engine: Engine,
  entityIds: readonly string[],
  options: Omit<RefoldOptions, 'isDryRun'>,
): Promise<Refolded> {
  return engine.database.transaction(
    (tx) => refold(engine, tx, entityIds, { ...options, isDryRun: true }),
    {
      isReadOnly: true,
      isByKey: true,
    },
  );
}
