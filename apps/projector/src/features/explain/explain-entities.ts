import type { SellerRecords } from '#domain/access/seller-records';
import { type AccessSource, type Holder, plansOf, sumOfQuantities } from '#domain/access/source';
import type { Finding } from '#domain/finding';
import type { Fold } from '#domain/log/outcome';
import type { Payment } from '#domain/transaction/fold-transaction';
import type { Connection } from '#infra/database/connection';
import type { Engine } from '../../engine/engine.js';
import { addContexts, foldHistory } from '../../engine/fold-history.js';
import type { Projection } from '../../engine/projection.js';
import { historyUntil, readHistories } from '../../engine/read-histories.js';
import { readSellerRecords } from '../../engine/read-seller-records.js';
import type { CauseCodes, ExplainedEntity, Explanation, NoteCodes } from './explanation.js';
import { type Lag, readLags } from './lags.js';
import { type ReadRelated, timelineOf } from './timeline.js';
import { accountReasonFor, reasonOf, wordNotes } from './wording.js';

/** What the log alone says of one entity. */
interface LogReading {
  /** Its holder and status. Null while none of its events has applied. */
  shown: (Holder & { status: string }) | null;
  sources: AccessSource[];
  event_id: string | null;
  causes: Finding<CauseCodes>[];
  notes: Finding<NoteCodes>[];
  boundBy: Payment['boundBy'];
}

/** How one kind of entity is explained. */
export interface Explainer<Folded extends Fold<unknown>> {
  projection: Projection;
  describe(folded: Folded, records: SellerRecords): LogReading;
  related: ReadRelated;
}

/** Folds the events that had occurred by `at`, under today's catalog and links. Gives each by its id. */
export async function explainEntities<Folded extends Fold<unknown>>(
  engine: Engine,
  tx: Connection,
  explainer: Explainer<Folded>,
  ids: readonly string[],
  { kind, at }: Pick<Explanation, 'kind' | 'at'>,
): Promise<[string, ExplainedEntity][]> {
  if (ids.length === 0) return [];
  const { projection } = explainer;
  const histories = (await readHistories(engine, tx, ids)).map((history) => ({
    ...historyUntil(history, at),
    projection,
  }));
  const records = await readSellerRecords(tx, histories);
  await addContexts(histories, { engine, tx, records, until: at });
  const entities = histories.map((history) => foldHistory(engine, history, records));
  const related = await explainer.related(tx, ids, at);
  const lags =
    at === null ? await readLags(engine, tx, entities, kind === 'account') : new Map<string, Lag>();

  return entities.map(({ entity_id, folded, ignored }) => {
    const logged = explainer.describe(folded as Folded, records);
    const timeline = timelineOf(folded!.outcomes, ignored, related.get(entity_id) ?? []);
    const account_reason = accountReasonFor(logged.shown?.account_id != null, logged.boundBy);
    return [
      entity_id,
      { ...explain(entity_id, logged, lags.get(entity_id)), account_reason, timeline },
    ];
  });
}

function explain(
  id: string,
  logged: LogReading,
  lag?: Lag,
): Omit<ExplainedEntity, 'account_reason' | 'timeline'> {
  const sources = lag ? lag.sourcesOf(logged.sources) : logged.sources;
  const [is_entitled, plans] = [sources.some((source) => source.is_entitled), plansIn(sources)];
  const causes: Finding<CauseCodes>[] = lag
    ? [{ code: 'site_reads', params: { id, is_entitled, plans } }]
    : logged.causes;
  const notes = lag ? [logSays(id, logged), lag.noteOn(logged.event_id)] : logged.notes;
  const shown = lag ? sources[0] : logged.shown;
  const holder = shown ?? logged.shown;
  return {
    customer_id: holder?.customer_id ?? null,
    account_id: holder?.account_id ?? null,
    resource: holder?.resource ?? null,
    status: shown?.status ?? null,
    is_entitled,
    plans,
    quantities: sumOfQuantities(sources),
    event_id: logged.event_id,
    causes,
    notes,
    reason: reasonOf({ is_entitled, causes, notes }),
    caveat: lag ? wordNotes(notes) : null,
  };
}

function logSays(id: string, { shown, sources }: LogReading): Finding<NoteCodes> {
  const { status = null, account_id = null } = shown ?? {};
  return { code: 'log_says', params: { id, status, plans: plansIn(sources), account_id } };
}

function plansIn(sources: readonly AccessSource[]): string[] {
  return [...new Set(sources.flatMap(plansOf))].sort();
}
