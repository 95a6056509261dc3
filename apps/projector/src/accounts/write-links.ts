import type { Account } from '#domain/subscription';
import type { Sql } from '#infra/database/connection';
import type { Database } from '#infra/database/database';
import { NotFound } from '#infra/errors';
import type { Caller } from '../admin/caller.js';
import { recordAction } from '../admin/record-action.js';
import type { Stored } from '../admin/stored.js';
import { enqueue } from '../projection/queue.js';
import { settle } from '../projection/settle.js';

export interface WantedLink {
  subscription_id: string;
  /** Null records "no account". */
  account_id: string | null;
  resource: string | null;
  /** Where it stands in the user's input, such as "Row 7". */
  place?: string;
}

interface LinkEdit {
  subscription_id: string;
  customer_id: string;
  /** The plans that move with it. */
  plans: string[];
  from: Account | null;
  to: Account | null;
}

export interface LinkReport extends Stored {
  dry_run: boolean;
  edits: LinkEdit[];
  /** How many were left as they are. */
  unchanged: number;
}

/** A whole site's links are one transaction. It holds no lock that projection needs. */
const TIMEOUT_MS = 600_000;
const MAX_PROBLEMS = 20;
/** The links themselves keep the rest of a long list. */
const MAX_RECORDED = 100;

const accountOf = (table: string): string => `
  CASE WHEN ${table}.account_id IS NOT NULL
       THEN json_build_object('account_id', ${table}.account_id, 'resource', ${table}.resource) END`;
const WANTED = `json_to_recordset($1)
  AS w(subscription_id text, account_id text, resource text, place text)`;

/** Records all of these links or none, and returns when the projection shows them. */
export async function writeLinks(
  database: Database,
  links: readonly WantedLink[],
  dry_run: boolean,
  caller: Caller,
): Promise<LinkReport> {
  const wanted = JSON.stringify(links);
  const edits = await database.transaction(
    async (tx) => {
      await refuseUnknown(tx, wanted);
      const edits = await editsFor(tx, wanted);
      if (!dry_run && edits.length > 0) await store(tx, edits, caller);
      return edits;
    },
    { isReadOnly: dry_run, timeoutMs: TIMEOUT_MS },
  );
  const ids = links.map((link) => link.subscription_id);
  const set_aside = dry_run ? [] : await settle(database, ids, caller.onProgress);
  return { dry_run, edits, unchanged: links.length - edits.length, set_aside };
}

export function listProblems(problems: readonly string[], advice: string): string {
  const more = problems.length - MAX_PROBLEMS;
  return [...problems.slice(0, MAX_PROBLEMS), ...(more > 0 ? [`And ${more} more.`] : [])]
    .concat(`Nothing was linked. ${advice}`)
    .join('\n');
}

async function refuseUnknown(tx: Sql, wanted: string): Promise<void> {
  const unknown = await tx.query<WantedLink>(
    `SELECT subscription_id, place FROM ${WANTED}
     WHERE NOT EXISTS (SELECT FROM paddle.subscriptions s WHERE s.subscription_id = w.subscription_id)
     ORDER BY length(place), place`,
    [wanted],
  );
  if (unknown.length === 0) return;
  const problems = unknown.map(
    ({ subscription_id, place }) =>
      `${place ? `${place}: there` : 'There'} is no subscription ${subscription_id}.`,
  );
  throw new NotFound(listProblems(problems, 'If Paddle has it, run "paddle-ledger import" first.'));
}

function editsFor(tx: Sql, wanted: string): Promise<LinkEdit[]> {
  return tx.query<LinkEdit>(
    `SELECT subscription_id, s.customer_id, ARRAY(SELECT jsonb_object_keys(s.quantities)) AS plans,
            ${accountOf('s')} AS "from", ${accountOf('w')} AS "to"
     FROM ${WANTED} JOIN paddle.subscriptions s USING (subscription_id)
     WHERE NOT EXISTS (
       SELECT FROM paddle.links l WHERE l.subscription_id = w.subscription_id
         AND (l.account_id, l.resource) IS NOT DISTINCT FROM (w.account_id, w.resource))
     ORDER BY subscription_id`,
    [wanted],
  );
}

async function store(tx: Sql, edits: readonly LinkEdit[], caller: Caller): Promise<void> {
  await tx.query(
    `INSERT INTO paddle.links (subscription_id, account_id, resource)
     SELECT subscription_id, account_id, resource FROM ${WANTED}
     ON CONFLICT (subscription_id) DO UPDATE
       SET account_id = excluded.account_id, resource = excluded.resource, linked_at = now()`,
    [JSON.stringify(edits.map(({ subscription_id, to }) => ({ subscription_id, ...to })))],
  );
  await enqueue(
    tx,
    edits.map((edit) => edit.subscription_id),
  );
  await recordAction(tx, caller, edits.some((edit) => edit.to) ? 'link' : 'unlink', {
    count: edits.length,
    edits: edits
      .slice(0, MAX_RECORDED)
      .map(({ subscription_id, from, to }) => ({ subscription_id, from, to })),
  });
}
