import type { TransactionFacts } from '#domain/transaction/read-transaction';
import type { Connection, Sql } from '#infra/database/connection';
import { adjustment } from '#simulator/payloads';
import type { Engine } from '../../engine/engine.js';
import { simulatedId } from './ids.js';
import { eventsOf, impossible, readLatest, type Step, takeTurn } from './step.js';

/** Gives back the whole of a transaction, or of a subscription's last payment. */
export async function refund(engine: Engine, tx: Connection, id: string): Promise<Step> {
  const { kind, facts, at } = await readLatest<TransactionFacts>(engine, tx, id);
  if (kind === 'subscription') {
    const paid = await lastPaymentOf(tx, id);
    await takeTurn(tx, paid);
    return refund(engine, tx, paid);
  }
  if (kind !== 'transaction') {
    throw impossible('refund', id, 'it is neither a transaction nor a subscription');
  }

  const { status, subscription_id = null, customer_id, billing } = facts;
  const adjustmentId = simulatedId('adj_', id);
  const earlier = await tx.query('SELECT FROM paddle.events WHERE entity_id = $1', [adjustmentId]);
  if (earlier.length > 0) throw impossible('refund', id, 'it is already refunded');
  if (status !== 'completed')
    throw impossible('refund', id, `it is ${status}, and must be completed`);
  if (!billing?.total) throw impossible('refund', id, 'nothing was charged');

  const data = adjustment({
    id: adjustmentId,
    type: 'full',
    items: [{ amount: billing.total }],
    transactionId: id,
    subscriptionId: subscription_id,
    customerId: customer_id!,
    updatedAt: at,
  });
  const events = eventsOf(data, 'adjustment.created');
  return { events, subscription_id, transaction_id: id, customer_id: customer_id! };
}

async function lastPaymentOf(sql: Sql, subscriptionId: string): Promise<string> {
  const [row] = await sql.query<{ transaction_id: string }>(
    `SELECT transaction_id FROM paddle.transactions
     WHERE subscription_id = $1 AND status = 'completed' ORDER BY billed_at DESC LIMIT 1`,
    [subscriptionId],
  );
  if (!row) throw impossible('refund', subscriptionId, 'it has no payment');
  return row.transaction_id;
}
