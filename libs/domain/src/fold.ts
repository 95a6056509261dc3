import type { Environment } from './envelope.js';
import { type Facts, type LedgerEvent, SIMULATED_ID_PREFIX } from './event.js';
import { type Adjustment, foldAdjustment } from './fold-adjustment.js';
import { type FoldedSubscription, foldSubscription } from './fold-subscription.js';
import type { Outcome } from './outcome.js';
import type { SellerRecords } from './seller-records.js';

/** Everything that is derived from one entity's events. */
export interface Folded extends FoldedSubscription {
  /** One for each event. */
  outcomes: Outcome[];
  adjustment: Adjustment | null;
}

/** The one fold behind live projection, replay, reprojection and every preview of them. */
export function fold(events: readonly LedgerEvent[], records: SellerRecords): Folded {
  const hasRealEvent = events.some((event) => !isSimulated(event));
  const ignored: Outcome[] = [];
  const counted: LedgerEvent[] = [];
  for (const event of events) {
    const reason = reasonToIgnore(event, records.environment, hasRealEvent);
    if (reason) ignored.push({ event, state: 'ignored', reason });
    else counted.push(event);
  }

  const { subscription, steps, flags } = foldSubscription(ofKind(counted, 'subscription'), records);
  const money = foldAdjustment(ofKind(counted, 'adjustment'));
  return {
    subscription,
    steps,
    adjustment: money.adjustment,
    outcomes: [...steps, ...money.outcomes, ...ignored],
    flags: [...flags, ...money.flags],
  };
}

export function ofKind<K extends Facts['kind']>(
  events: readonly LedgerEvent[],
  kind: K,
): LedgerEvent<Extract<Facts, { kind: K }>>[] {
  return events.filter(
    (event): event is LedgerEvent<Extract<Facts, { kind: K }>> => event.facts.kind === kind,
  );
}

/** Paddle's simulator signs with the real secret, and can name a real subscription. */
function isSimulated(event: LedgerEvent): boolean {
  return event.event_id.startsWith(SIMULATED_ID_PREFIX);
}

function reasonToIgnore(
  event: LedgerEvent,
  environment: Environment,
  hasRealEvent: boolean,
): string | null {
  if (event.facts.kind === 'other') return 'This type does not affect access.';
  if (!isSimulated(event)) return null;
  if (environment === 'production') return 'Simulated events do not apply in production.';
  return hasRealEvent ? 'Simulated events do not apply beside real ones.' : null;
}
