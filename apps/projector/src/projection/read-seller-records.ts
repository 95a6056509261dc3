import type { Environment } from '#domain/envelope';
import type { LedgerEvent } from '#domain/event';
import { ofKind } from '#domain/fold';
import { catalogIdsOf } from '#domain/fold-subscription';
import type { SellerRecords } from '#domain/seller-records';
import type { Account } from '#domain/subscription';
import type { Sql } from '#infra/database/connection';

interface Row {
  environment: Environment | null;
  has_erasures: boolean;
  catalog: [string, string][];
  tokens: [string, Account][];
  links: [string, Account | null][];
}

const ACCOUNT = "json_build_object('account_id', account_id, 'resource', resource)";
const RECORDS = `
  SELECT (SELECT environment FROM paddle.installation),
    EXISTS (SELECT FROM paddle.erasures) AS has_erasures,
    (SELECT coalesce(json_agg(json_build_array(paddle_id, plan)), '[]')
     FROM paddle.catalog WHERE paddle_id = ANY (ARRAY(SELECT unnest($1::text[])))) AS catalog,
    (SELECT coalesce(json_agg(json_build_array(token, ${ACCOUNT})), '[]')
     FROM paddle.tokens WHERE token = ANY (ARRAY(SELECT unnest($2::text[])))) AS tokens,
    (SELECT coalesce(json_agg(json_build_array(
       subscription_id, CASE WHEN account_id IS NOT NULL THEN ${ACCOUNT} END)), '[]')
     FROM paddle.links WHERE subscription_id = ANY (ARRAY(SELECT unnest($3::text[])))) AS links`;

/** The part of the seller's records that these events can touch. */
export async function readSellerRecords(
  sql: Sql,
  events: readonly LedgerEvent[],
): Promise<SellerRecords & { hasErasures: boolean }> {
  const relevant = ofKind(events, 'subscription');
  const [row] = await sql.query<Row>(RECORDS, [
    catalogIdsOf(relevant),
    [...new Set(relevant.map(({ facts }) => facts.token))],
    [...new Set(relevant.map(({ entity_id }) => entity_id))],
  ]);
  return {
    environment: row?.environment ?? 'production',
    catalog: new Map(row?.catalog),
    tokens: new Map(row?.tokens),
    links: new Map(row?.links),
    hasErasures: row?.has_erasures ?? false,
  };
}
