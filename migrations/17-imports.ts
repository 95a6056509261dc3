import { SqlMigration } from './sql-migration.js';

/** What a reconciliation and an import remember between runs. */
export class Imports1798761600017 extends SqlMigration {
  protected readonly sql = /* sql */ `
-- Tells which types the destination subscribes to, beyond the two families that it must.
CREATE INDEX events_delivered_by_choice ON paddle.events (event_type, occurred_at)
  WHERE source = 'webhook' AND NOT starts_with(event_id, 'ntfsimevt_')
    AND NOT starts_with(event_type, 'subscription.') AND NOT starts_with(event_type, 'adjustment.');

-- The types that a check read to their end. Null stands for those two families.
ALTER TABLE paddle.checks ADD event_types text[];

-- While an import is unfinished: the transactions up to this id were read, none before started_at.
CREATE TABLE paddle.import_bookmark (
  is_only_row    boolean PRIMARY KEY DEFAULT true CHECK (is_only_row),
  transaction_id text NOT NULL,
  started_at     timestamptz NOT NULL
);
`;
}
