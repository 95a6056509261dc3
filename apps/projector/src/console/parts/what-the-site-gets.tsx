import type { VNode } from 'preact';
import { type Holder, type SourceId, sourceIdOf } from '#domain/access/source';
import { number } from '#infra/numbers';
import type { Explanation } from '../../features/explain/explanation.js';
import { Card, Empty } from './blocks.js';
import { Field, Hidden } from './forms.js';
import { AccountLink, SourceLink } from './id-links.js';
import { PAGE_SIZE, Table } from './table.js';
import { None, Plans } from './values.js';

interface Holding extends SourceId, Holder {
  plan: string;
  quantity: number;
}

/**
 * One row for each plan of each source. An account may have thousands, so a long table gets a
 * filter by resource.
 */
export function WhatTheSiteGets({ of, resource }: { of: Explanation; resource?: string }): VNode {
  const all = holdingsOf(of);
  const wanted = resource?.trim();
  const rows = wanted ? all.filter((row) => row.resource === wanted) : all;
  return (
    <Card
      title="What your site gets"
      lead={rows.length > PAGE_SIZE && `The first ${PAGE_SIZE} of ${number(rows.length)}.`}
      aside={
        (wanted ?? all.length > PAGE_SIZE) && (
          <form action="/access" class="row" aria-label="One resource">
            <Field label="Only the resource">
              <input name="resource" value={wanted} />
            </Field>
            <button>Show</button>
            <Hidden fields={{ kind: of.kind, id: of.id }} />
          </form>
        )
      }
    >
      <Table
        rows={rows.slice(0, PAGE_SIZE)}
        empty={
          <Empty title={wanted ? 'No plan for this resource' : 'No plan'}>
            A check that names a plan answers false.
          </Empty>
        }
        columns={{
          Plan: (row) => <Plans of={[row.plan]} />,
          Resource: (row) => (row.resource ? <code>{row.resource}</code> : <None />),
          Quantity: (row) => number(row.quantity),
          ...(of.kind !== 'account' && {
            Account: ({ account_id }: Holding) =>
              account_id ? <AccountLink id={account_id} /> : <None>No account</None>,
          }),
          Source: (row) => (row.grant_id ? 'A grant' : <SourceLink id={sourceIdOf(row)} />),
        }}
      />
    </Card>
  );
}

function holdingsOf({ subscriptions, transactions, grants }: Explanation): Holding[] {
  return [...grants, ...transactions, ...subscriptions]
    .filter((source) => source.is_entitled)
    .flatMap((source) =>
      source.plans.map((plan) => ({ ...source, plan, quantity: source.quantities[plan]! })),
    );
}
