import { changeOf } from '#domain/access/change';
import { type AccessSource, plansOf, sourceIdOf } from '#domain/access/source';
import type { Finding } from '#domain/finding';
import type { SubscriptionFold } from '#domain/subscription/fold-subscription';
import type { Subscription } from '#domain/subscription/subscription';
import { subscriptionSource } from '#domain/subscription/subscription-access';
import type { Connection } from '#infra/database/connection';
import type { Engine } from '../../engine/engine.js';
import { type FoldedEntity, foldHistory } from '../../engine/fold-history.js';
import { readHistories } from '../../engine/read-histories.js';
import { readSellerRecords } from '../../engine/read-seller-records.js';
import { type SetAside, setAsideAmong } from '../../engine/set-aside.js';
import { storeEntities } from '../../engine/store-entities.js';
import { SUBSCRIPTION } from '../../projections/subscription.projection.js';
import type {
  CauseCodes,
  ExplainedSubscription,
  Explanation,
  NoteCodes,
  SubjectKind,
} from './explanation.js';
import { readRelated, timelineOf } from './timeline.js';
import { accountReasonFor, reasonOf, wordNotes } from './wording.js';

type Folded = FoldedEntity<SubscriptionFold>;

/** What the site reads of a subscription where the log says otherwise, and why it does. */
interface Lag {
  reading: AccessSource | null;
  setAside?: SetAside;
}

/** Folds the events that had occurred by `at`, under today's catalog and links. */
export async function explainSubscriptions(
  engine: Engine,
  tx: Connection,
  ids: readonly string[],
  { kind, at }: Pick<Explanation, 'kind' | 'at'>,
): Promise<ExplainedSubscription[]> {
  const histories = await readHistories(engine, tx, ids);
  const records = await readSellerRecords(tx, histories);
  const entities = histories.map((history) => {
    const events = history.events.filter((event) => at === null || event.occurred_at <= at);
    return foldHistory(engine, { ...history, events, projection: SUBSCRIPTION }, records) as Folded;
  });
  const related = await readRelated(tx, ids, at);
  const lags = at === null ? await readLags(engine, tx, entities, kind) : new Map<string, Lag>();

  return entities.map((entity) => {
    const { entity_id, folded, ignored } = entity;
    const timeline = timelineOf(folded!.outcomes, ignored, related.get(entity_id) ?? []);
    const account_reason = accountReasonFor(
      folded!.state?.account_id != null,
      !!folded!.state && records.links.has(entity_id),
    );
    return { ...explain(entity, lags.get(entity_id)), account_reason, timeline };
  });
}

async function readLags(
  engine: Engine,
  tx: Connection,
  entities: readonly Folded[],
  kind: SubjectKind,
): Promise<Map<string, Lag>> {
  const { transitions } = await storeEntities(engine, tx, entities, { isDryRun: true });
  const lags = new Map<string, Lag>();
  // After an edit by hand a subscription has two readings: its own row's, and then its account's.
  for (const transition of kind === 'account' ? transitions : transitions.toReversed()) {
    const id = sourceIdOf(transition.after ?? transition.before!);
    if (changeOf(transition)) lags.set(id, { reading: transition.before });
    else lags.delete(id);
  }
  for (const setAside of await setAsideAmong(tx, [...lags.keys()]))
    lags.get(setAside.entity_id)!.setAside = setAside;
  return lags;
}

function explain(
  { entity_id: subscription_id, folded, events }: Folded,
  lag?: Lag,
): Omit<ExplainedSubscription, 'account_reason' | 'timeline'> {
  const state = folded!.state;
  const logged = state && subscriptionSource(state);
  const shown = lag ? lag.reading : logged;
  const [is_entitled, plans] = [shown?.is_entitled ?? false, shown ? plansOf(shown) : []];
  const causes: Finding<CauseCodes>[] = [
    lag ? { code: 'site_reads', params: { subscription_id, is_entitled, plans } } : causeOf(state),
  ];

  const caveats = lag
    ? caveatsOf(
        subscription_id,
        state,
        lag,
        events.some((event) => !event.stored),
      )
    : [];
  const notes = [...(state?.is_entitled && !lag ? notesOn(state) : []), ...caveats];
  const holder = shown ?? logged;
  return {
    subscription_id,
    customer_id: holder?.customer_id ?? null,
    account_id: holder?.account_id ?? null,
    resource: holder?.resource ?? null,
    status: shown?.status ?? null,
    is_entitled,
    plans,
    event_id: state?.last_event_id ?? null,
    causes,
    notes,
    reason: reasonOf({ is_entitled, causes, notes }),
    caveat: wordNotes(caveats, String).join(' ') || null,
  };
}

function causeOf(state: Subscription | null): Finding<CauseCodes> {
  if (!state) return { code: 'no_event', params: {} };
  const { status, collection_mode, last_event_id: event_id, last_occurred_at: occurred_at } = state;
  return {
    code: 'own_status',
    params: { status, is_invoiced: collection_mode === 'manual', event_id, occurred_at },
  };
}

function notesOn({
  items,
  held_plans,
  scheduled_change_action: action,
  scheduled_change_at,
}: Subscription): Finding<NoteCodes>[] {
  const notes: Finding<NoteCodes>[] = [];
  const price_ids = items.filter((item) => !item.plan).map((item) => item.price_id);
  if (price_ids.length > 0) notes.push({ code: 'unmapped', params: { price_ids, held_plans } });
  if (action)
    notes.push({ code: 'scheduled', params: { action, at: scheduled_change_at ?? null } });
  return notes;
}

function caveatsOf(
  subscription_id: string,
  state: Subscription | null,
  { setAside }: Lag,
  isPending: boolean,
): Finding<NoteCodes>[] {
  const { status = null, quantities = {}, account_id = null, last_event_id = null } = state ?? {};
  const plans = Object.keys(quantities).sort();
  const logSays: Finding<NoteCodes> = {
    code: 'log_says',
    params: { subscription_id, status, plans, account_id },
  };
  if (setAside) return [logSays, { code: setAside.cause, params: { error: setAside.error } }];
  return [
    logSays,
    { code: isPending ? 'pending' : 'not_replayed', params: { event_id: last_event_id } },
  ];
}
