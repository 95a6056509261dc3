import type { Instant } from '#domain/instant';
import type { Envelope } from '#domain/log/envelope';
import { SIMULATED_ID_PREFIX } from '#domain/log/sift';
import { type Database, SCAN_TIMEOUT_MS } from '#infra/database/database';
import { HORIZON } from '#infra/database/horizon';

/**
 * Tells which events are too old for any webhook to have brought them here. The start is the
 * installation, or the oldest event that a webhook brought if that is earlier. Starting at the
 * first delivery would excuse a webhook that has never worked.
 */
export class WebhookStart {
  private oldestDelivered?: Promise<Instant | null>;

  constructor(private readonly database: Database) {}

  /** Those of the events that a webhook should have brought. */
  async since(events: readonly Envelope[]): Promise<readonly Envelope[]> {
    if (events.length === 0) return events;
    const [row] = await this.database.query<{ installed_at: Instant }>(
      `SELECT installed_at FROM paddle.beginning WHERE installed_at <= ${HORIZON}`,
    );
    if (!row || events.every(({ occurred_at }) => occurred_at >= row.installed_at)) return events;

    const oldest = await (this.oldestDelivered ??= this.readOldestDelivered());
    const start = oldest && oldest < row.installed_at ? oldest : row.installed_at;
    return events.filter(({ occurred_at }) => occurred_at >= start);
  }

  /** This reads the whole log, which only the first checks of an installation get to. */
  private async readOldestDelivered(): Promise<Instant | null> {
    const [row] = await this.database.transaction(
      (tx) =>
        tx.query<{ min: Instant | null }>(
          `SELECT min(occurred_at) FROM paddle.events
           WHERE source = 'webhook' AND NOT starts_with(event_id, $1)`,
          [SIMULATED_ID_PREFIX],
        ),
      { isReadOnly: true, timeoutMs: SCAN_TIMEOUT_MS },
    );
    return row?.min ?? null;
  }
}
