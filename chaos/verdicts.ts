import assert from 'node:assert/strict';
import type { Sql } from '#infra/database/connection';
import type { WriteFault } from '#infra/database/write-fault';
import type { AppProcess } from './app-process.js';
import { Invariant } from './invariant.js';
import { unlessAway } from './patience.js';

interface Status {
  verdict: string;
  findings: { code: string }[];
}

interface Look extends Status {
  attention: Record<string, number>;
  has_failed: boolean;
  pending: string[];
}

/** In place of the minute after which pending work counts as stalled. */
const ALLOWANCE_SECONDS = 2;
const STALL_RULE = /(oldest_pending_at < \(?[\w.]*as_of - )'00:01:00'/;
const SAMPLE_MS = 20;

/** One statement, so that the verdict and what is wrong are of the same moment. */
const LOOK = `
  SELECT verdict, findings, attention,
         EXISTS (SELECT FROM paddle.outcomes WHERE state = 'failed') AS has_failed,
         ARRAY(SELECT id FROM unnest($1::text[]) AS id
               WHERE (SELECT true FROM paddle.outcomes WHERE event_id = id) IS NULL) AS pending
  FROM paddle.status`;

/**
 * Watches that the verdict owns up to what is wrong. The simulated seller always has something on
 * the attention list, so "not ok" would prove nothing: each cause must have its own finding.
 */
export class Verdicts {
  readonly stalled = new Invariant('The verdict names work that is overdue');
  readonly failed = new Invariant('The verdict names a failed event');
  readonly unwritable = new Invariant('The verdict names a database that takes no writes');
  readonly invariants = [this.stalled, this.failed, this.unwritable];
  /** How many verdicts it has read, whether or not anything was wrong. */
  read = 0;
  /** When each of a sample of events got its 200. It leaves once it is seen to have an outcome. */
  private readonly sample = new Map<string, number>();
  private sampledAt = -Infinity;

  constructor(private readonly sql: Sql) {}

  /** No setting shortens that minute, so this edits the one constant in this database's view. */
  async shortenAllowance(): Promise<void> {
    const [row] = await this.sql.query<{ view: string }>(
      "SELECT pg_get_viewdef('paddle.status') AS view",
    );
    assert.match(row!.view, STALL_RULE);
    const view = row!.view.replace(STALL_RULE, `$1'${ALLOWANCE_SECONDS} seconds'`);
    await this.sql.query(`CREATE OR REPLACE VIEW paddle.status AS ${view}`);
  }

  acknowledged(eventId: string, at = performance.now()): void {
    if (at - this.sampledAt < SAMPLE_MS) return;
    this.sampledAt = at;
    this.sample.set(eventId, at);
  }

  async look(): Promise<void> {
    const dueBy = performance.now() - ALLOWANCE_SECONDS * 1000;
    const due = [...this.sample].filter(([, at]) => at < dueBy).map(([eventId]) => eventId);
    const [look] = (await this.sql.query<Look>(LOOK, [due])) as [Look];
    this.read++;
    const pending = new Set(look.pending);
    for (const eventId of due) if (!pending.has(eventId)) this.sample.delete(eventId);

    if (pending.size > 0) this.stalled.check(names(look, 'work_stalled'), look);
    if (look.has_failed) {
      this.failed.check(names(look, 'needs_attention') && 'failed_event' in look.attention, look);
    }
  }

  /** Call it while the fault lasts. The API probes, so it has no allowance, but it may not answer. */
  async expectFinding(anyOf: WriteFault[], projector: Pick<AppProcess, 'call'>): Promise<void> {
    const status = await unlessAway(() => projector.call<Status>('GET', 'status'));
    if (!status) return;
    this.read++;
    const { verdict, findings } = status;
    this.unwritable.check(
      anyOf.some((code) => names(status, code)),
      { anyOf, verdict, findings },
    );
  }
}

function names({ verdict, findings }: Status, cause: string): boolean {
  return verdict === 'attention' && findings.some(({ code }) => code === cause);
}
