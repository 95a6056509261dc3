import { MOVES, type Step } from './lifecycle.js';
import * as payloads from './payloads.js';

/** One step of one subscription, placed in time. */
export interface Moment extends Step {
  id: string;
  customerId: string;
  customerNumber: number;
  transactionId: string;
  createdAt: string;
  updatedAt: string;
  periodStart: string;
  periodEnd: string;
  scheduledChange: payloads.ScheduledChange | null;
  customData: { ledger_token: string } | null;
}

type Report = [eventType: string, data: payloads.Entity];

export function subscriptionReport(moment: Moment): Report {
  return [`subscription.${MOVES[moment.move].event}`, payloads.subscription(moment)];
}

/** Everything that Paddle reports about this moment. */
export function allReports(moment: Moment): Report[] {
  const report = subscriptionReport(moment);
  const reports = [...buyerReports(moment), ...moneyReports(moment), report];
  if (report[0] === 'subscription.created') {
    const twin = moment.status === 'trialing' ? 'trialing' : 'activated';
    reports.push([`subscription.${twin}`, report[1]]);
  }
  return reports;
}

function buyerReports({ move, customerId, customerNumber, updatedAt }: Moment): Report[] {
  if (MOVES[move].event !== 'created') return [];
  const contact = payloads.contact(`ctm_${customerNumber}`);
  const addressId = payloads.relatedId('add', customerId);
  return [
    ['customer.created', payloads.customer({ id: customerId, updatedAt, ...contact })],
    ['address.created', payloads.address({ id: addressId, updatedAt })],
  ];
}

function moneyReports(moment: Moment): Report[] {
  const { transactionId, customerId, updatedAt } = moment;
  const about = { subscriptionId: moment.id, customerId, transactionId, updatedAt };
  const charge = (status: 'completed' | 'past_due'): Report => [
    `transaction.${status}`,
    payloads.transaction({
      ...moment,
      ...about,
      id: transactionId,
      status,
      cardholderName: payloads.contact(`ctm_${moment.customerNumber}`).name,
    }),
  ];
  const adjust = (type: string, options: Partial<payloads.AdjustmentOptions>): Report => [
    `adjustment.${type}`,
    payloads.adjustment({ id: payloads.relatedId('adj', transactionId), ...about, ...options }),
  ];

  if (moment.move === 'chargeBack') {
    return [charge('completed'), adjust('created', { action: 'chargeback', reason: 'Disputed' })];
  }
  if (moment.move === 'refund') {
    return [
      charge('completed'),
      adjust('created', { status: 'pending_approval' }),
      adjust('updated', { status: 'approved' }),
    ];
  }
  if (moment.status === 'past_due') return [charge('past_due')];
  return moment.status === 'active' ? [charge('completed')] : [];
}
