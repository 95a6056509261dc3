import { type Account, sourceIdOf } from '#domain/access/source';
import type { Finding } from '#domain/finding';
import type { Sql } from '#infra/database/connection';
import type {
  ExplainedSubscription,
  ExplainedTransaction,
  Explanation,
  GapCodes,
} from './explanation.js';
import type { Undescribed } from './undescribed.js';

type Gap = Finding<GapCodes>;
type Entity = ExplainedSubscription | ExplainedTransaction;
type Sources = Pick<Explanation, 'kind' | 'subscriptions' | 'transactions'>;

/** Where the site gets less than the buyer would expect. Faults come first, and then what has ended. */
export async function gapsOf(
  sql: Sql,
  sources: Sources,
  undescribed: readonly Undescribed[],
): Promise<Gap[]> {
  const entities = [...sources.subscriptions, ...sources.transactions];
  const unlinked = entities.filter((entity) => entity.is_entitled && entity.account_id === null);
  const isOfHolder = sources.kind === 'customer' || sources.kind === 'account';
  return [
    ...undescribed.map(({ subscription_id, transaction_id }): Gap => ({
      code: 'undescribed',
      params: { subscription_id, transaction_id },
    })),
    ...entities.flatMap(faultsOf),
    ...unmappedPrices(entities),
    ...(unlinked[0] && (await hasAccounts(sql)) ? unlinked : []).map((entity): Gap => ({
      code: 'no_account',
      params: { id: sourceIdOf(entity) },
    })),
    ...(isOfHolder ? await endedResources(sql, entities) : []),
  ];
}

/** A site that reads by customer id has no tokens and no links. */
async function hasAccounts(sql: Sql): Promise<boolean> {
  const rows = await sql.query(
    'SELECT WHERE EXISTS (SELECT FROM paddle.tokens) OR EXISTS (SELECT FROM paddle.links)',
  );
  return rows.length > 0;
}

function faultsOf(entity: Entity): Gap[] {
  const id = sourceIdOf(entity);
  const family = 'subscription_id' in entity ? 'subscription.' : 'transaction.';
  const last = entity.timeline.findLast(
    ({ event_type, state }) => event_type.startsWith(family) && state !== 'ignored',
  );
  if (last?.state === 'failed')
    return [{ code: 'failed', params: { id, event_id: last.event_id, problem: last.reason } }];
  return entity.caveat ? [{ code: 'stale', params: { id, event_id: entity.event_id } }] : [];
}

/** One gap for each price, however many pay it. */
function unmappedPrices(entities: readonly Entity[]): Gap[] {
  const priceIds = entities.flatMap(({ causes, notes }) => [
    ...notes.flatMap(({ code, params }) => (code === 'unmapped' ? params.price_ids : [])),
    ...causes.flatMap(({ code, params }) =>
      code === 'purchase' && params.state === 'unmapped' ? params.price_id : [],
    ),
  ]);
  return [...new Set(priceIds)].map((price_id) => ({ code: 'unmapped', params: { price_id } }));
}

/** What has ended is no gap where a grant, or anyone's payment, now covers the same resource. */
async function endedResources(sql: Sql, entities: readonly Entity[]): Promise<Gap[]> {
  const ended = entities.flatMap((entity): GapCodes['ended'][] => {
    const { account_id, resource } = entity;
    const status = endOf(entity);
    return status && account_id ? [{ id: sourceIdOf(entity), status, account_id, resource }] : [];
  });
  if (ended.length === 0) return [];

  const covered = await sql.query<Account>(
    'SELECT account_id, resource FROM paddle.holdings WHERE account_id = ANY ($1)',
    [ended.map(({ account_id }) => account_id)],
  );
  const keyOf = ({ account_id, resource }: Account): string =>
    JSON.stringify([account_id, resource]);
  const open = new Map(ended.map((params) => [keyOf(params), params]));
  for (const account of covered) open.delete(keyOf(account));
  return [...open.values()].map((params) => ({ code: 'ended', params }));
}

function endOf({ status, causes }: Entity): string | null {
  if (causes.some(({ code, params }) => code === 'purchase' && params.state === 'refunded'))
    return 'refunded';
  return status === 'canceled' || status === 'paused' ? status : null;
}
