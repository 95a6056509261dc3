import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { IsIn, IsOptional } from 'class-validator';
import type { Instant } from '#domain/instant';
import { Database } from '#infra/database/database';
import { AdminQuery } from '../admin/operation.js';
import { type Page, PageInput, pageOf } from '../admin/paging.js';

export const ATTENTION_KINDS = [
  'unmapped_price',
  'failed_event',
  'link_conflict',
  'invalid_token',
  'chargeback',
  'refund',
  'overdue',
  'unlinked',
] as const;
export type AttentionKind = (typeof ATTENTION_KINDS)[number];

export class ListAttentionInput extends PageInput {
  @IsOptional() @IsIn(ATTENTION_KINDS) kind?: AttentionKind;
}

export interface AttentionItem {
  kind: AttentionKind;
  subject: string;
  since: Instant;
  detail: string;
  /** The subscription that it concerns. For a price, one of those that wait. */
  subscription_id: string | null;
}

/** What needs an admin, the most pressing kinds first. */
export class ListAttention extends AdminQuery<ListAttentionInput, Page<AttentionItem>>(
  ListAttentionInput,
) {}

@QueryHandler(ListAttention)
export class ListAttentionHandler implements IQueryHandler<ListAttention> {
  constructor(private readonly database: Database) {}

  async execute({ input: { kind, after, limit } }: ListAttention): Promise<Page<AttentionItem>> {
    const [lastKind, lastSubject] = after?.split(/:(.*)/) ?? [];
    const query = `
      SELECT * FROM paddle.attention
      WHERE ($1::text IS NULL OR kind = $1)
        AND ($3::text IS NULL
             OR (array_position($2::text[], kind), subject) > (array_position($2, $3), $4))
      ORDER BY array_position($2, kind), subject LIMIT $5`;
    const values = [kind, ATTENTION_KINDS, lastKind, lastSubject, limit + 1];
    const rows = await this.database.transaction((tx) => tx.query<AttentionItem>(query, values), {
      isReadOnly: true,
    });
    return pageOf(rows, limit, (row) => `${row.kind}:${row.subject}`);
  }
}
