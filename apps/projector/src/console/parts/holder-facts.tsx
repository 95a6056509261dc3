import type { ComponentChildren, VNode } from 'preact';
import type { Customer } from '#domain/customer/customer';
import { number } from '#infra/numbers';
import type { Explanation } from '../../features/explain/explanation.js';
import type { TransactionRow } from '../../features/payments/rows.js';
import { Card, Facts } from './blocks.js';
import { AccountLink, CustomerLink } from './id-links.js';
import { None } from './values.js';

const MAX_LISTED = 6;

interface HolderFactsProps {
  of: Explanation;
  payments: readonly TransactionRow[];
  customers: readonly Customer[];
}

/** A customer's name, email and accounts, or those who pay for an account. */
export function HolderFacts({ of, payments, customers }: HolderFactsProps): VNode | null {
  const sources = [...of.subscriptions, ...of.transactions, ...payments];
  const idsOf = (field: 'customer_id' | 'account_id'): string[] => [
    ...new Set(sources.flatMap((source) => source[field] ?? [])),
  ];
  const contactOf = (id: string): Partial<Customer> =>
    customers.find((customer) => customer.customer_id === id) ?? {};

  if (of.kind === 'customer') {
    const { name, email } = contactOf(of.id);
    return (
      <Card>
        <Facts
          of={{
            Name: name ? <bdi>{name}</bdi> : <None>Not known</None>,
            Email: email ? <bdi>{email}</bdi> : <None>Not known</None>,
            Accounts: <Some ids={idsOf('account_id')} view={(id) => <AccountLink id={id} />} />,
          }}
        />
      </Card>
    );
  }
  const payers = idsOf('customer_id');
  const payer = (id: string): VNode => {
    const { name, email } = contactOf(id);
    return (
      <>
        <CustomerLink id={id} /> <bdi>{name}</bdi> <bdi class="quiet">{email}</bdi>
      </>
    );
  };
  return payers[0] ? (
    <Card title="Customers">
      <div>
        <Some ids={payers} view={payer} />
      </div>
    </Card>
  ) : null;
}

function Some({ ids, view }: { ids: string[]; view: (id: string) => ComponentChildren }): VNode {
  if (ids.length === 0) return <None>None</None>;
  return (
    <>
      {ids.slice(0, MAX_LISTED).map((id) => (
        <p>{view(id)}</p>
      ))}
      {ids.length > MAX_LISTED && <p class="quiet">And {number(ids.length - MAX_LISTED)} more</p>}
    </>
  );
}
