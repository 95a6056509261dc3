import type { VNode } from 'preact';
import { word, type Wording } from '#domain/finding';
import { REFUSALS } from '#domain/log/delivery';
import { WRITE_FAULTS } from '#infra/database/write-fault';
import { count, number } from '#infra/numbers';
import { ATTENTION_KINDS } from '../../features/attention/attention-item.js';
import type { LedgerStatus, StatusCodes } from '../../features/status/ledger-status.js';
import { CAUSES } from '../causes.js';
import { words } from '../format.js';
import { pathWith } from '../paths.js';
import { Verdict } from './blocks.js';

const VERDICTS = {
  ok: { tone: 'good', title: 'All is well' },
  attention: { tone: 'warn', title: 'Something needs your attention' },
  unverified: { tone: 'info', title: 'Nothing looks wrong, but Paddle has not confirmed it' },
} as const;

const FINDING_WORDS: Wording<StatusCodes, VNode> = {
  database_read_only: () => <p>{WRITE_FAULTS.database_read_only}</p>,
  disk_full: () => <p>{WRITE_FAULTS.disk_full}</p>,
  deliveries_failing: ({ causes }) => (
    <p>
      Deliveries were refused, and none has been accepted since.{' '}
      {causes.map((cause) => `${words(cause)}: ${REFUSALS[cause].advice}`).join(' ')}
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
        ? `Deliveries were refused: ${Object.entries(refusals)
            .map(([reason, total]) => `${words(reason)} (${number(total)})`)
            .join(', ')}.`
        : "None was refused either, so check that Paddle's destination is active and has the right URL, and that no proxy drops its signature."}
    </p>
  ),
  check_failed: ({ error }) => <p>The last check against Paddle failed: {error}</p>,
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

export function StatusVerdict({ verdict, findings, outdated_events }: LedgerStatus): VNode {
  return (
    <Verdict {...VERDICTS[verdict]}>
      {verdict === 'ok' && (
        <p>
          Nothing is stuck or being refused. Events were checked against Paddle within the hour, and
          subscriptions within two days.
        </p>
      )}
      {findings.map((finding) => word(FINDING_WORDS, finding))}
      {outdated_events > 0 && (
        <p>An upgrade is under way, with {count(outdated_events, 'event')} left to refold.</p>
      )}
    </Verdict>
  );
}
