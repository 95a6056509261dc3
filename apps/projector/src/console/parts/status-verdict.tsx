import type { VNode } from 'preact';
import { ATTENTION_KINDS } from '#domain/choices';
import { word, type Wording } from '#domain/finding';
import { type Refusal, UNSIGNED_REFUSALS } from '#domain/log/delivery';
import { WRITE_FAULTS } from '#infra/database/write-fault';
import { count, number } from '#infra/numbers';
import type { LedgerStatus, StatusCodes } from '../../features/status/ledger-status.js';
import { refusalAdvice } from '../../features/status/refusal-advice.js';
import { CAUSES } from '../causes.js';
import { type Tone, words } from '../format.js';
import { pathWith } from '../paths.js';
import { Verdict } from './blocks.js';
import { WithLinks } from './id-links.js';
import { Ago } from './values.js';

const FINDING_WORDS: Wording<StatusCodes, VNode> = {
  database_read_only: () => <p>{WRITE_FAULTS.database_read_only}</p>,
  disk_full: () => <p>{WRITE_FAULTS.disk_full}</p>,
  deliveries_failing: ({ causes }) => (
    <p>
      Deliveries were refused, and none has been accepted since.{' '}
      {causes.map((cause) => `${words(cause)}: ${refusalAdvice(cause)}`).join(' ')}
    </p>
  ),
  needs_attention: ({ kinds }) => (
    <div class="row">
      {ATTENTION_KINDS.filter((kind) => kinds[kind]).map((kind) => (
        <a class="button" href={pathWith('/attention', { kind })}>
          {CAUSES[kind].title} <span class="badge warn">{number(kinds[kind] ?? 0)}</span>
        </a>
      ))}
    </div>
  ),
  work_stalled: () => <p>Work has been pending for over a minute. Check the projectors' logs.</p>,
  push_stalled: ({ error }) => (
    <p>
      Changes have waited for over a minute to be pushed to <code>CHANGES_URL</code>.{' '}
      {error ? `The last try failed: ${error}` : 'No projector seems to have it set.'}
    </p>
  ),
  webhooks_missed: ({ refusals }) => (
    <p>
      An event never came by webhook, and no webhook has been accepted since.{' '}
      {Object.keys(refusals).length > 0
        ? `Deliveries were refused: ${tallyOf(refusals)}.`
        : "None was refused either, so check that Paddle's destination is active and has the right URL, and that no proxy drops its signature."}
    </p>
  ),
  check_failed: ({ error }) => (
    <p>
      The last check against Paddle failed: <WithLinks>{error}</WithLinks>
    </p>
  ),
  never_checked: () => <p>No check against Paddle has finished yet.</p>,
  check_too_old: () => <p>The last check against Paddle is over an hour old.</p>,
  never_compared: () => <p>The subscriptions have not been compared with Paddle's yet.</p>,
  comparison_too_old: () => <p>The last comparison with Paddle is over two days old.</p>,
  no_api_key: () => (
    <p>
      A check against Paddle needs an API key. <a href="/setup">Setup</a> says how to set one.
    </p>
  ),
};

export function StatusVerdict(status: LedgerStatus): VNode {
  const { verdict, findings, queued, outdated_events } = status;
  const namesRefusals = findings.some(({ code }) => code === 'deliveries_failing');
  return (
    <Verdict {...headingOf(status)}>
      {verdict === 'ok' && (
        <p>
          Events were checked against Paddle within the hour, and subscriptions within two days.
          {queued > 0 && ' Work is pending, and none of it has waited a minute.'}
        </p>
      )}
      {findings.map((finding) => word(FINDING_WORDS, finding))}
      {!namesRefusals && <Deliveries {...status} />}
      {outdated_events > 0 && (
        <p>An upgrade is under way, with {count(outdated_events, 'event')} left to refold.</p>
      )}
    </Verdict>
  );
}

/**
 * The heading says "All is well" or "Nothing looks wrong" only if no check has failed and no
 * refusal of the last day looks suspect. The verdict alone allows both.
 */
function headingOf(status: LedgerStatus): { tone: Tone; title: string } {
  if (status.verdict === 'attention')
    return { tone: 'warn', title: 'Something needs your attention' };
  if (status.check_error) return { tone: 'warn', title: 'The check against Paddle failed' };
  const refused = countSuspectRefusals(status);
  if (refused > 0) {
    const were = refused === 1 ? 'delivery was' : 'deliveries were';
    return { tone: 'info', title: `${number(refused)} ${were} refused in the last 24 hours` };
  }
  return status.verdict === 'ok'
    ? { tone: 'good', title: 'All is well' }
    : { tone: 'info', title: 'Nothing looks wrong, but Paddle has not confirmed it' };
}

const DAY_MS = 86_400_000;

/** Any stranger can send an unsigned request, so those count only on a day when nothing got through. */
function countSuspectRefusals({ refusals, last_accepted_at, as_of }: LedgerStatus): number {
  const isReceiving = last_accepted_at && Date.parse(as_of) - Date.parse(last_accepted_at) < DAY_MS;
  return Object.entries(refusals)
    .filter(([reason]) => !isReceiving || !UNSIGNED_REFUSALS.includes(reason as Refusal))
    .reduce((sum, [, total]) => sum + total, 0);
}

function Deliveries({ refusals, last_accepted_at }: LedgerStatus): VNode | null {
  const tally = tallyOf(refusals);
  if (!tally && last_accepted_at) return null;
  return (
    <p>
      {tally && `Refused in the last 24 hours: ${tally}. `}
      {last_accepted_at ? (
        <>
          A delivery was last accepted <Ago at={last_accepted_at} />.
        </>
      ) : (
        <>
          No delivery has been accepted yet. <a href="/setup">Setup</a> says how to connect Paddle.
        </>
      )}
    </p>
  );
}

function tallyOf(refusals: LedgerStatus['refusals']): string {
  return Object.entries(refusals)
    .map(([reason, total]) => `${words(reason)} (${number(total)})`)
    .join(', ');
}
