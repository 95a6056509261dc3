import type { SubscriptionFacts } from '#domain/subscription/read-subscription';
import type { Connection } from '#infra/database/connection';
import { type Envelope, subscription, transaction } from '#simulator/payloads';
import type { Engine } from '../../engine/engine.js';
import { simulatedId } from './ids.js';
import { changeOf, type Move } from './lifecycle.js';
import { eventsOf, impossible, periodFrom, readLatest, type Step } from './step.js';

/** Takes a simulated subscription one step further in its life. */
export async function moveSubscription(
  engine: Engine,
  tx: Connection,
  id: string,
  move: Move,
): Promise<Step> {
  const { kind, facts, at } = await readLatest<SubscriptionFacts>(engine, tx, id);
  if (kind !== 'subscription') throw impossible(move, id, 'it is not a subscription');
  const change = changeOf(move, facts);
  if ('reason' in change) throw impossible(move, id, change.reason);

  const { current_period_start, current_period_end, started_at } = facts.details;
  const period = change.period
    ? await periodFrom(tx, change.period === 'now' ? at : current_period_end!)
    : { periodStart: current_period_start, periodEnd: current_period_end };
  const shared = {
    ...period,
    customerId: facts.customer_id!,
    customData: { ledger_token: facts.token },
    updatedAt: at,
    items: facts.items!.map(({ price_id, product_id, quantity, listing }) => ({
      priceId: price_id,
      productId: product_id ?? undefined,
      productName: listing.product_name,
      quantity,
    })),
  };

  const events: Envelope[] = [];
  if (change.announces) {
    const data = subscription({
      ...shared,
      id,
      status: change.status,
      createdAt: started_at,
      scheduledChange: change.isEnding
        ? { action: 'cancel', effectiveAt: period.periodEnd! }
        : null,
    });
    const types = ['updated', ...change.announces].map((type) => `subscription.${type}`);
    events.push(...eventsOf(data, ...types));
  }

  // A period has one transaction, so the one that failed is the one that is paid later.
  const transaction_id = change.bill ? simulatedId('txn_', `${id} ${period.periodStart}`) : null;
  if (transaction_id) {
    const billedAt = change.period ? at : facts.updated_at!;
    const data = transaction({
      ...shared,
      id: transaction_id,
      subscriptionId: id,
      status: change.bill,
      origin: 'subscription_recurring',
      createdAt: billedAt,
      billedAt,
    });
    if (change.bill === 'past_due') events.push(...eventsOf(data, 'transaction.payment_failed'));
    if (change.announces) events.push(...eventsOf(data, `transaction.${change.bill}`));
  }
  return { events, subscription_id: id, transaction_id, customer_id: shared.customerId };
}
