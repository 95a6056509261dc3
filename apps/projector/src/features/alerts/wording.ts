import { ATTENTION_KINDS } from '#domain/choices';
import { word, type Wording } from '#domain/finding';
import { REFUSALS } from '#domain/log/delivery';
import { WRITE_FAULTS } from '#infra/database/write-fault';
import { count, number } from '#infra/numbers';
import type { StatusCodes } from '../status/ledger-status.js';
import { codesOf, type Counts, knownCauses, type Look, type News } from './news.js';
import type { DatabaseFault } from './probe.js';

// A message is made of our own words and of numbers. No id, name or error text enters it, so it
// holds no personal data, and nothing in a payload can ping a channel or make a link.

const REASONS: Wording<StatusCodes> = {
  database_read_only: () => WRITE_FAULTS.database_read_only,
  disk_full: () => WRITE_FAULTS.disk_full,
  deliveries_failing: ({ causes }) =>
    [
      'Deliveries were refused.',
      ...knownCauses(causes).map((one) => `${one}: ${REFUSALS[one].advice}`),
    ].join(' '),
  needs_attention: ({ kinds }) => `On the attention list: ${listOf(kinds)}.`,
  work_stalled: () => 'Work has been pending for over a minute.',
  push_stalled: () => 'Changes have waited for over a minute to be pushed.',
  webhooks_missed: () => 'An event never came by webhook, and none has been accepted since.',
  check_failed: () => 'The last check against Paddle failed.',
  never_checked: () => 'No check against Paddle has finished yet.',
  check_too_old: () => 'The last check against Paddle is over an hour old.',
  never_compared: () => "The subscriptions have not been compared with Paddle's yet.",
  comparison_too_old: () => 'The last comparison with Paddle is over two days old.',
  no_api_key: () => 'PADDLE_API_KEY is not set.',
};

export function wordNews(news: News, look: Look): string {
  const { verdict, findings, outage } = look;
  const items = listOf(news.items);
  const over = [...(news.told ?? []), ...news.untold].filter((one) => !codesOf(look).includes(one));
  const lines = [
    `The verdict is ${verdict}.`,
    outage &&
      outage.id !== news.toldOutage &&
      `The database is back, after about ${count(outage.minutes, 'minute')}.`,
    items && `New: ${items}.`,
    ...findings.map((finding) => word(REASONS, finding)),
    over.length > 0 && `Over now: ${over.join(', ')}.`,
    verdict !== 'ok' && 'Open the console, or run "paddle-ledger status".',
  ];
  return lines.filter(Boolean).join('\n');
}

export function wordOutage(fault: DatabaseFault, minutes: number): string {
  const cause =
    fault === 'database_away'
      ? 'It does not answer, or does not commit. Check PostgreSQL and the way to it.'
      : WRITE_FAULTS[fault];
  return `A projector has been unable to use the database for ${count(minutes, 'minute')}.\n${cause}`;
}

function listOf(counts: Counts): string {
  return ATTENTION_KINDS.filter((kind) => counts[kind])
    .map((kind) => `${kind} (${number(counts[kind] ?? 0)})`)
    .join(', ');
}
