import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { IsIn, IsOptional } from 'class-validator';
import type { Instant } from '#domain/instant';
import type { Sql } from '#infra/database/connection';
import { Database } from '#infra/database/database';
import { NotFound } from '#infra/errors';
import { GRANT_COLUMNS } from '../accounts/grants.js';
import { IsSiteId, IsTime } from '../admin/inputs.js';
import { AdminQuery } from '../admin/operation.js';
import { explainSubscriptions } from './explain-subscriptions.js';
import {
  type ExplainedGrant,
  type Explanation,
  SUBJECT_KINDS,
  type SubjectKind,
} from './explanation.js';
import { reasonForAll } from './reasons.js';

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
    UNION SELECT NULL FROM paddle.grants WHERE account_id = $1
    UNION SELECT NULL FROM paddle.tokens WHERE account_id = $1 ORDER BY 1`,
};

@QueryHandler(Explain)
export class ExplainHandler implements IQueryHandler<Explain> {
  constructor(private readonly database: Database) {}

  execute({ input }: Explain): Promise<Explanation> {
    const { id, at = null } = input;
    return this.database.transaction(
      async (tx) => {
        const { kind, ids } = await identify(tx, input);
        const subscriptions = (await explainSubscriptions(tx, ids, at)).filter(
          (one) => one[`${kind}_id`] === id,
        );
        const grants = kind === 'account' ? await grantsOf(tx, id, at) : [];
        const plans = [
          ...subscriptions.flatMap((one) => one.plans),
          ...grants.filter((grant) => grant.is_entitled).map((grant) => grant.plan),
        ];
        const own = kind === 'subscription' ? subscriptions[0] : undefined;
        return {
          id,
          kind,
          at,
          is_entitled: [...subscriptions, ...grants].some((source) => source.is_entitled),
          plans: [...new Set(plans)].sort(),
          reason: own?.reason ?? reasonForAll(subscriptions, grants),
          subscriptions,
          grants,
        };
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
    `No ${only ?? 'subscription, customer or account'} has the id ${id}, so it has no access. ` +
      'If Paddle has it, run "paddle-ledger import".',
  );
}

function grantsOf(sql: Sql, accountId: string, at: Instant | null): Promise<ExplainedGrant[]> {
  return sql.query<ExplainedGrant>(
    `SELECT ${GRANT_COLUMNS}, ends_at > coalesce($2, now()) AS is_entitled FROM paddle.grants
     WHERE account_id = $1 AND starts_at <= coalesce($2, now()) ORDER BY starts_at`,
    [accountId, at],
  );
}
