import { Any } from 'typeorm';
import { type AccessDiff, diffsOf } from '#domain/access/access-diff';
import { fingerprintOf } from '#domain/access/fingerprint';
import type { SellerRecords } from '#domain/access/seller-records';
import { type Account, type Holder, isSameHolder } from '#domain/access/source';
import type { Connection } from '#infra/database/connection';
import { NOW } from '#infra/database/instant-column';
import { lock } from '#infra/database/locks';
import { NotFound } from '#infra/errors';
import { awaitRefolds } from '../../engine/await-refolds.js';
import { selectRows } from '../../engine/derived-table.js';
import type { Engine } from '../../engine/engine.js';
import { inBatches } from '../../engine/entity-batches.js';
import { previewAmendment } from '../../engine/preview.js';
import { enqueue } from '../../engine/queue.js';
import type { Caller } from '../../operation/caller.js';
import { type ConsentInput, requireConsent } from '../../operation/consent.js';
import { withoutSetAside } from '../../operation/refold-report.js';
import { because } from '../../operation/refusal-codes.js';
import { SUBSCRIPTIONS } from '../../projections/subscription.projection.js';
import { unseenAmong } from '../accounts/unseen-accounts.js';
import { recordAction } from '../actions/record-action.js';
import type { LinkEdit, LinkReport } from './link-report.js';
import { LinkRecord } from './link.entity.js';

export interface WantedLink extends Omit<LinkRecord, 'linked_at'> {
  /** Where it stands in the user's input, such as "Row 7". */
  place?: string;
}

/** A whole site's links are one transaction. It holds no lock that projection needs. */
const TIMEOUT_MS = 600_000;
const MAX_PROBLEMS = 20;
/** The links themselves keep the rest of a long list. */
const MAX_RECORDED = 100;
/** A statement takes 65,535 parameters at most. */
const LINKS_PER_STATEMENT = 2000;

const SHOWN = ['subscription_id', 'customer_id', 'account_id', 'resource', 'quantities'] as const;

/** Records all of these links or none, and returns when the projection shows them. */
export async function writeLinks(
  engine: Engine,
  links: readonly WantedLink[],
  consent: ConsentInput,
  caller: Caller,
): Promise<LinkReport> {
  const { dry_run = false } = consent;
  const report = await engine.database.transaction(
    async (tx) => {
      // Two admins' links take turns, so that the second sees whom the first has given access.
      if (!dry_run) await lock(tx, 'links');
      const edits = await editsFor(tx, links);
      const shifts = await preview(engine, tx, edits);
      const fingerprint = fingerprintOf(shifts);
      requireConsent(consent, { shifts, fingerprint });
      const new_accounts = await unseenAmong(
        tx,
        edits.flatMap(({ to }) => to?.account_id ?? []),
      );
      if (!dry_run && edits.length > 0) await store(tx, edits, caller);
      return {
        dry_run,
        edits,
        unchanged: links.length - edits.length,
        new_accounts,
        shifts,
        fingerprint,
      };
    },
    { isReadOnly: dry_run, isByKey: true, timeoutMs: TIMEOUT_MS },
  );
  const ids = links.map((link) => link.subscription_id);
  const set_aside = dry_run ? [] : await awaitRefolds(engine, ids, caller.onProgress);
  return { ...report, shifts: withoutSetAside(report.shifts, set_aside), set_aside };
}

export function listProblems(problems: readonly string[]): string {
  const more = problems.length - MAX_PROBLEMS;
  return [...problems.slice(0, MAX_PROBLEMS), ...(more > 0 ? [`And ${more} more.`] : [])]
    .concat('Nothing was linked.')
    .join('\n');
}

async function editsFor(tx: Connection, links: readonly WantedLink[]): Promise<LinkEdit[]> {
  const ids = links.map((link) => link.subscription_id);
  const shown = byId(await selectRows(tx, SUBSCRIPTIONS, SHOWN, ids));
  refuseUnknown(links.filter((link) => !shown.has(link.subscription_id)));
  const recorded = byId(
    await tx.with(LinkRecord, (all) => all.findBy({ subscription_id: Any(ids) })),
  );

  return links
    .filter((link) => {
      const old = recorded.get(link.subscription_id);
      return !old || !isSameHolder(old, link);
    })
    .map((link): LinkEdit => {
      const row = shown.get(link.subscription_id)!;
      const { subscription_id, customer_id, quantities } = row;
      return {
        subscription_id,
        customer_id,
        plans: Object.keys(quantities),
        from: accountOf(row),
        to: accountOf(link),
      };
    });
}

function refuseUnknown(unknown: readonly WantedLink[]): void {
  if (unknown.length === 0) return;
  const problems = unknown.map(
    ({ subscription_id, place }) =>
      `${place ? `${place}: there` : 'There'} is no subscription ${subscription_id}.`,
  );
  const subscription_ids = unknown.slice(0, MAX_PROBLEMS).map((link) => link.subscription_id);
  throw new NotFound(
    listProblems(problems),
    because('unknown_subscriptions', { subscription_ids }),
  );
}

async function preview(
  engine: Engine,
  tx: Connection,
  edits: readonly LinkEdit[],
): Promise<AccessDiff[]> {
  const diffs: AccessDiff[] = [];
  for (const batch of inBatches(edits)) {
    const links = new Map(batch.map(({ subscription_id, to }) => [subscription_id, to]));
    const amend = (records: SellerRecords): SellerRecords => ({
      ...records,
      links: new Map([...records.links, ...links]),
    });
    diffs.push(...diffsOf(await previewAmendment(engine, tx, [...links.keys()], amend)));
  }
  return diffs;
}

async function store(tx: Connection, edits: readonly LinkEdit[], caller: Caller): Promise<void> {
  const rows = edits.map(({ subscription_id, to }) => ({
    subscription_id,
    account_id: null,
    resource: null,
    linked_at: NOW,
    ...to,
  }));
  for (const batch of inBatches(rows, LINKS_PER_STATEMENT)) {
    await tx.with(LinkRecord, (links) => links.upsert(batch, ['subscription_id']));
  }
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

function byId<Row extends { subscription_id: string }>(rows: readonly Row[]): Map<string, Row> {
  return new Map(rows.map((row) => [row.subscription_id, row]));
}

function accountOf({ account_id, resource }: Holder): Account | null {
  return account_id === null ? null : { account_id, resource };
}
