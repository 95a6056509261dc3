import type { VNode } from 'preact';
import type { SubscriptionRow } from '../../features/subscriptions/subscription-row.js';
import { words } from '../format.js';
import { Table } from './table.js';
import { Day, None, Plans, State, SubscriptionLink } from './values.js';

export function SubscriptionTable({
  rows,
  empty,
}: {
  rows: readonly SubscriptionRow[];
  empty: VNode;
}): VNode {
  return (
    <Table
      rows={rows}
      empty={empty}
      columns={{
        Subscription: (row) => (
          <>
            <SubscriptionLink id={row.subscription_id} />
            <small>{row.account_id ?? row.customer_id}</small>
          </>
        ),
        Status: (row) => <State of={row.status} />,
        Entitled: (row) => (row.is_entitled ? 'True' : <None>False</None>),
        Plans: (row) => <Plans of={row.plans} held={row.held_plans} />,
        Period: (row) => <Period {...row} />,
        'Scheduled change': (row) => <ScheduledChange {...row} />,
      }}
    />
  );
}

export function Period({
  current_period_start: start,
  current_period_end: end,
}: SubscriptionRow): VNode {
  return end ? (
    <>
      <Day at={start} /> – <Day at={end} />
    </>
  ) : (
    <None />
  );
}

export function ScheduledChange({
  scheduled_change_action: action,
  scheduled_change_at: at,
}: SubscriptionRow): VNode {
  return action ? (
    <>
      {words(action)} on <Day at={at} />
    </>
  ) : (
    <None />
  );
}
