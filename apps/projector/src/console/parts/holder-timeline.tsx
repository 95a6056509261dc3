import type { VNode } from 'preact';
import { sourceIdOf } from '#domain/access/source';
import type { Explanation } from '../../features/explain/explanation.js';
import type { Background } from '../../features/explain/show-background.query.js';
import type { TransactionRow } from '../../features/payments/rows.js';
import { Card } from './blocks.js';
import { PAGE_SIZE } from './table.js';
import {
  adjustmentMoment,
  eventMoment,
  grantMoment,
  type Moment,
  paymentMoment,
  Timeline,
  waitingMoment,
} from './timeline.js';

const MAX_WAITING = 20;

interface HolderTimelineProps {
  of: Explanation;
  payments: readonly TransactionRow[];
  background: Background;
}

/** All that happened to a customer or an account. What waits under attention stays on it, however old. */
export function HolderTimeline({ of, payments, background }: HolderTimelineProps): VNode | null {
  const events = of.subscriptions.flatMap((subscription) =>
    subscription.timeline
      .filter(({ event_type }) => event_type.startsWith('subscription.'))
      .map((entry) => ({ at: entry.occurred_at, entry, id: sourceIdOf(subscription) })),
  );
  const past = [
    ...payments.map(paymentMoment),
    ...background.adjustments.map(adjustmentMoment),
    ...of.grants.map(grantMoment),
    ...events
      .sort(byTime)
      .slice(-PAGE_SIZE - 1)
      .map(({ entry, id }) => ({ ...eventMoment(entry), of: id })),
  ].sort(byTime);
  const waiting = background.waiting.slice(0, MAX_WAITING).map(waitingMoment);
  const moments = [...past.slice(-PAGE_SIZE), ...waiting].sort(byTime);
  if (moments.length === 0) return null;

  const isCut = past.length > PAGE_SIZE || background.waiting.length > MAX_WAITING;
  return (
    <Card
      title="Timeline"
      lead={isCut ? "Only the newest. Each subscription's page has more." : 'Newest first.'}
    >
      <Timeline moments={moments} />
    </Card>
  );
}

function byTime(a: Pick<Moment, 'at'>, b: Pick<Moment, 'at'>): number {
  return (a.at ?? '').localeCompare(b.at ?? '');
}
