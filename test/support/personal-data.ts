import { address, adjustment, business, customer, transaction } from '#simulator/payloads';
import { event, update } from './events.js';

export const JANE = { name: 'Jane Quill', email: 'jane.quill@example.org' };
/** Her name and email, and the simulator's address, tax number and card. */
const TRACES = /quill|Example Street|Exampleton|"97001|000111222|mastercard|last4|expiry/i;

export const draft = (id) =>
  event(
    'transaction.created',
    0,
    transaction({ id, customerId: null, status: 'draft', customData: JANE }),
  );

/** The story of `ctm_1`, with personal data in every place that can hold some. */
export function janesEvents(token) {
  const customerId = 'ctm_1';
  const payment = { id: 'txn_1', customerId, subscriptionId: 'sub_1', cardholderName: JANE.name };
  return [
    draft('txn_1'),
    draft('txn_2'),
    event('customer.created', 1, customer({ id: customerId, ...JANE })),
    event('address.created', 1, address({ id: 'add_1' })),
    event('business.created', 1, business({ id: 'biz_1', ...JANE })),
    event('transaction.completed', 2, transaction(payment)),
    event('invented.later', 2, { customer_id: customerId, nickname: JANE.name }),
    update(3, 'active', {
      type: 'subscription.created',
      customData: { ...JANE, ledger_token: token },
      data: { transaction_id: 'txn_2', billing_details: { additional_information: JANE.name } },
    }),
    update(4, 'active', { customData: { ...JANE, ledger_token: JANE.email } }),
    update(5, JANE.name),
    event('adjustment.created', 6, adjustment({ id: 'adj_1', customerId, reason: JANE.name })),
  ];
}

/** Searches every row of every table, with bodies decoded. */
export async function tablesWithJane({ sql }) {
  const found = [];
  const tables = await sql(
    "SELECT tablename FROM pg_tables WHERE schemaname = 'paddle' ORDER BY 1",
  );
  for (const { tablename } of tables) {
    const rows = await sql(`SELECT * FROM paddle.${tablename}`);
    const texts = rows
      .flatMap(Object.values)
      .map((value) => (Buffer.isBuffer(value) ? value.toString() : JSON.stringify(value)));
    if (texts.some((text) => TRACES.test(text))) found.push(tablename);
  }
  return found;
}
