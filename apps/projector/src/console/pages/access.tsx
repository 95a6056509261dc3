import type { VNode } from 'preact';
import { sourceIdOf } from '#domain/access/source';
import { NotFound } from '#infra/errors';
import { ShowCatalog } from '../../features/catalog/show-catalog.query.js';
import { Explain } from '../../features/explain/explain.query.js';
import type { ExplainedGrant, Explanation } from '../../features/explain/explanation.js';
import { ShowBackground } from '../../features/explain/show-background.query.js';
import { ListPurchases } from '../../features/payments/list-purchases.query.js';
import { ListTransactions } from '../../features/payments/list-transactions.query.js';
import type { TransactionRow } from '../../features/payments/rows.js';
import { ListSubscriptions } from '../../features/subscriptions/list-subscriptions.query.js';
import { Redirect } from '../answer.js';
import { words } from '../format.js';
import { AccessVerdict } from '../parts/access-verdict.js';
import { GrantDialog, RevokeButton } from '../parts/account-forms.js';
import { Card, Verdict } from '../parts/blocks.js';
import { Suggestions } from '../parts/forms.js';
import { HolderFacts } from '../parts/holder-facts.js';
import { HolderTimeline } from '../parts/holder-timeline.js';
import { Page } from '../parts/page.js';
import { PaymentsCard } from '../parts/payment-table.js';
import { PurchaseTable } from '../parts/purchase-table.js';
import { SubscriptionTable } from '../parts/subscription-table.js';
import { PAGE_SIZE, Pager, Table } from '../parts/table.js';
import { None, Plans, Time } from '../parts/values.js';
import { subscriptionPath } from '../paths.js';
import { page, type Visit } from '../route.js';
import { transactionView } from './transaction.js';

/** A customer, an account or a transaction. */
export const accessPage = page('/access', async (visit) => {
  const { input, run } = visit;
  const explanation = await run(new Explain({ id: input.id, kind: input.kind })).catch(
    (error: unknown) => {
      // The site has accounts that the ledger has never heard of.
      if (error instanceof NotFound && (input.kind ?? 'account') === 'account') return null;
      throw error;
    },
  );
  if (explanation?.kind === 'subscription') return new Redirect(subscriptionPath(explanation.id));

  const { plans } = await run(new ShowCatalog());
  const suggestions = <Suggestions id="plans" of={Object.keys(plans)} />;
  if (!explanation) return unseenView(input.id!.trim(), suggestions);
  const view = explanation.kind === 'transaction' ? transactionView : holderView;
  return view(explanation, visit, suggestions);
});

function unseenView(id: string, suggestions: VNode): VNode {
  return (
    <Page
      title="Account"
      under="Subscriptions"
      lead={<code>{id}</code>}
      actions={<GrantDialog account_id={id} />}
    >
      <Verdict tone="neutral" title="No access">
        <p>
          No checkout, link or grant has named this account. Check the spelling before you grant it
          a plan. If they have paid, search for their email or invoice number.
        </p>
      </Verdict>
      {suggestions}
    </Page>
  );
}

async function holderView(
  explanation: Explanation,
  { input, run, settings }: Visit,
  suggestions: VNode,
): Promise<VNode> {
  const { id, kind, grants } = explanation;
  const filter = { [kind]: id, limit: PAGE_SIZE };
  const [subscriptions, purchases, payments] = await Promise.all([
    run(new ListSubscriptions({ ...filter, after: input.after })),
    run(new ListPurchases(filter)),
    run(new ListTransactions(filter)),
  ]);
  const background = await run(new ShowBackground({ ids: idsIn(explanation, payments.data) }));
  return (
    <Page
      title={words(kind)}
      under="Subscriptions"
      lead={<code>{id}</code>}
      actions={kind === 'account' && <GrantDialog account_id={id} />}
    >
      <HolderFacts of={explanation} payments={payments.data} customers={background.customers} />
      <AccessVerdict of={explanation} settings={settings} resource={input.resource} />
      {subscriptions.data.length > 0 && (
        <Card title="Subscriptions">
          <SubscriptionTable rows={subscriptions.data} />
        </Card>
      )}
      <Pager path="/access" input={input} next={subscriptions.next} />
      {purchases.data.length > 0 && (
        <Card title="Purchases" lead={purchases.next && `The newest ${PAGE_SIZE}.`}>
          <PurchaseTable rows={purchases.data} />
        </Card>
      )}
      {grants.length > 0 && <Grants grants={grants} />}
      <PaymentsCard rows={payments.data} filter={{ [kind]: id }} />
      <HolderTimeline of={explanation} payments={payments.data} background={background} />
      {suggestions}
    </Page>
  );
}

/** The ids to look up names, refunds and attention items for. */
function idsIn(explanation: Explanation, payments: readonly TransactionRow[]): string[] {
  const { id, kind, subscriptions, transactions, gaps } = explanation;
  const ids = [
    kind === 'customer' && id,
    ...payments.flatMap((row) => [row.transaction_id, row.subscription_id, row.customer_id]),
    ...gaps.map(({ code, params }) => code === 'unmapped' && params.price_id),
    ...[...subscriptions, ...transactions].flatMap((entity) => [
      sourceIdOf(entity),
      entity.customer_id,
      ...entity.timeline.map(({ state, event_id }) => state === 'failed' && event_id),
    ]),
  ];
  return [...new Set(ids.flatMap((one) => one || []))];
}

function Grants({ grants }: { grants: ExplainedGrant[] }): VNode {
  return (
    <Card title="Grants">
      <Table
        rows={grants.toReversed()}
        columns={{
          Plan: (grant) => <Plans of={[grant.plan]} />,
          Resource: (grant) => grant.resource ?? <None />,
          Reason: (grant) => grant.reason,
          Until: (grant) => <Time at={grant.ends_at} />,
          Change: ({ is_entitled, account_id, grant_id }) =>
            is_entitled ? <RevokeButton {...{ account_id, grant_id }} /> : <None>Ended</None>,
        }}
      />
    </Card>
  );
}
