import type { Connection, Sql } from '#infra/database/connection';
import { NOW } from '#infra/database/instant-column';
import { inBatches } from '../../engine/entity-batches.js';
import type { AttentionItem, AttentionKind } from './attention-item.js';
import { Dismissal } from './dismissal.entity.js';

/** An item, dismissed or not. */
export interface Concern extends Pick<AttentionItem, 'kind' | 'subject' | 'fingerprint'> {
  revision: string;
  is_dismissed: boolean;
}

export function readConcerns(sql: Sql, kind: AttentionKind, subject?: string): Promise<Concern[]> {
  return sql.query<Concern>(
    `SELECT kind, subject, fingerprint, revision, is_dismissed FROM paddle.judged_concerns
     WHERE kind = $1 AND ($2::text IS NULL OR subject = $2)`,
    [kind, subject],
  );
}

/** Dismisses these items with the causes that they have now. */
export function writeDismissals(
  tx: Connection,
  concerns: readonly Concern[],
  note: string,
): Promise<void> {
  const rows = concerns.map(({ kind, subject, revision }) => ({
    kind,
    subject,
    revision,
    note,
    dismissed_at: NOW,
  }));
  return tx.with(Dismissal, async (dismissals) => {
    for (const batch of inBatches(rows)) await dismissals.upsert(batch, ['kind', 'subject']);
  });
}

/**
 * A catalog change can end an item, and a later one bring it back with the very same causes.
 * That is news, so each change first drops the dismissals of such items as have ended.
 */
export async function forgetEndedDismissals(tx: Sql): Promise<void> {
  await tx.query(`
    DELETE FROM paddle.dismissals WHERE kind IN ('unmapped_price', 'duplicate_subscription')
      AND (kind, subject) NOT IN (
        SELECT kind, subject FROM paddle.concerns WHERE kind IN ('unmapped_price', 'duplicate_subscription'))`);
}
