import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { IsIn, IsOptional } from 'class-validator';
import { LessThanOrEqual } from 'typeorm';
import type { Instant } from '#domain/instant';
import type { Connection, Sql } from '#infra/database/connection';
import { NotFound } from '#infra/errors';
import { Engine } from '../../engine/engine.js';
import { IsSiteId, IsTime } from '../../operation/inputs.js';
import { AdminQuery } from '../../operation/operation.js';
import { because } from '../../operation/refusal-codes.js';
import { GrantRecord } from '../grants/grant.entity.js';
import { explainSubscriptions } from './explain-subscriptions.js';
import {
  type ExplainedGrant,
  type ExplainedSubscription,
  type Explanation,
  SUBJECT_KINDS,
  type SubjectKind,
} from './explanation.js';
import { reasonOf } from './wording.js';

export class ExplainInput {
  @IsSiteId() id!: string;
  @IsOptional() @IsTime() at?: Instant;
  /** For an account that shares its id with a customer or a subscription. */
  @IsOptional() @IsIn(SUBJECT_KINDS) kind?: SubjectKind;
}

/** Why a subscription, a customer or an account has access or not, now or at a past moment. */
export class Explain extends AdminQuery<ExplainInput, Explanation>(ExplainInput) {}

/** A row if the id is known as this kind, and one for each subscription that it has. */
const SUBSCRIPTIONS_OF: Record<SubjectKind, string> = {
  subscription: `
    SELECT entity_id AS id FROM paddle.events
    WHERE entity_id = $1 AND event_type LIKE 'subscription.%' LIMIT 1`,
  customer: `
    SELECT subscription_id AS id FROM paddle.subscriptions WHERE customer_id = $1 ORDER BY 1`,
  account: `
    SELECT subscription_id AS id FROM paddle.subscriptions WHERE account_id = $1
    UNION SELECT subscription_id COLLATE "default" FROM paddle.account_plans WHERE account_id = $1
    UNION SELECT NULL FROM paddle.grants WHERE account_id = $1
    UNION SELECT NULL FROM paddle.tokens WHERE account_id = $1 ORDER BY 1`,
};

@QueryHandler(Explain)
export class ExplainHandler implements IQueryHandler<Explain> {
  constructor(private readonly engine: Engine) {}

  execute({ input }: Explain): Promise<Explanation> {
    const { id, at = null } = input;
    return this.engine.database.transaction(
      async (tx) => {
        const { kind, ids } = await identify(tx, input);
        const subscriptions = (
          await explainSubscriptions(this.engine, tx, ids, { kind, at })
        ).filter((one) => one[`${kind}_id`] === id);
        const grants = kind === 'account' ? await grantsOf(tx, id, at) : [];
        const own = kind === 'subscription' ? subscriptions[0] : undefined;
        const { is_entitled, plans, causes, notes } = own ?? sumUp(subscriptions, grants);
        const reason = reasonOf({ is_entitled, causes, notes });
        return { id, kind, at, is_entitled, plans, causes, notes, reason, subscriptions, grants };
      },
      { isReadOnly: true, isByKey: true },
    );
  }
}

async function identify(
  sql: Sql,
  { id, kind: only }: ExplainInput,
): Promise<{ kind: SubjectKind; ids: string[] }> {
  for (const kind of only ? [only] : SUBJECT_KINDS) {
    const rows = await sql.query<{ id: string | null }>(SUBSCRIPTIONS_OF[kind], [id]);
    if (rows.length > 0) return { kind, ids: rows.flatMap((row) => row.id ?? []) };
  }
  throw new NotFound(
    `No ${only ?? 'subscription, customer or account'} has the id ${id}, so it has no access.`,
    because('unknown_id', { id }),
  );
}

async function grantsOf(
  tx: Connection,
  account_id: string,
  at: Instant | null,
): Promise<ExplainedGrant[]> {
  const moment = at ?? (await tx.query<{ now: Instant }>('SELECT now()'))[0]!.now;
  const where = { account_id, starts_at: LessThanOrEqual(moment) };
  const grants = await tx.with(GrantRecord, (all) =>
    all.find({ where, order: { starts_at: 'ASC' } }),
  );
  return grants.map((grant) => ({ ...grant, is_entitled: grant.ends_at > moment }));
}

/** A customer or an account has access if any of its sources gives it. Those are then the causes. */
function sumUp(
  subscriptions: readonly ExplainedSubscription[],
  grants: readonly ExplainedGrant[],
): Pick<Explanation, 'is_entitled' | 'plans' | 'causes' | 'notes'> {
  const sources: Pick<Explanation, 'is_entitled' | 'plans' | 'causes'>[] = [
    ...subscriptions.map((one) => {
      const { subscription_id, status, event_id } = one;
      const cause = {
        code: 'subscription',
        params: { subscription_id, status, event_id },
      } as const;
      return one.caveat ? one : { ...one, causes: [cause] };
    }),
    ...grants.map(({ is_entitled, plan, ends_at }) => ({
      is_entitled,
      plans: [plan],
      causes: [{ code: 'grant', params: { plan, ends_at, is_running: is_entitled } } as const],
    })),
  ];
  const giving = sources.filter((source) => source.is_entitled);
  const causes = (giving.length > 0 ? giving : sources).flatMap((source) => source.causes);
  return {
    is_entitled: giving.length > 0,
    plans: [...new Set(giving.flatMap((source) => source.plans))].sort(),
    causes: causes.length > 0 ? causes : [{ code: 'no_source', params: {} }],
    notes: subscriptions.flatMap((one) => (one.caveat ? one.notes : [])),
  };
}
