import type { VNode } from 'preact';
import { number } from '#infra/numbers';
import type { PurchaseRow } from '../../features/payments/rows.js';
import { AccountLink, TransactionLink } from './id-links.js';
import { Table } from './table.js';
import { Badge, Day, None, Plans } from './values.js';

export function PurchaseTable({ rows }: { rows: readonly PurchaseRow[] }): VNode {
  return (
    <Table
      rows={rows}

      columns={{
        Purchase: (row) => (
          <>
            <TransactionLink id={row.transaction_id} />
            <small>{row.price_id}</small>
          </>
        ),
        Plan: ({ plan, is_ignored }) =>
          plan ? (
            <Plans of={[plan]} />
          ) : is_ignored ? (
            <None>Ignored</None>
          ) : (
            <Badge tone="warn">Unmapped</Badge>
          ),
        Quantity: (row) => number(row.quantity),
        Account: (row) => <AccountLink id={row.account_id} />,
        State: (row) =>
          row.is_refunded ? (
            <Badge tone="neutral">Refunded</Badge>
          ) : (
            <Badge tone="good">Paid</Badge>
          ),
        Purchased: (row) => <Day at={row.purchased_at} />,
      }}
    />
  );
}
