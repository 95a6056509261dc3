import type { VNode } from 'preact';
import { ShowCatalog } from '../../features/catalog/show-catalog.query.js';
import { Explain } from '../../features/explain/explain.query.js';
import type { ExplainedGrant, Explanation } from '../../features/explain/explanation.js';
import { ListPurchases } from '../../features/payments/list-purchases.query.js';
import type { PurchaseRow } from '../../features/payments/rows.js';
import { ListSubscriptions } from '../../features/subscriptions/list-subscriptions.query.js';
import type { Page as ListPage } from '../../operation/paging.js';
import { Redirect } from '../answer.js';
import { words } from '../format.js';
import { AccessVerdict } from '../parts/access-verdict.js';
import { GrantDialog, LinkDialog, RevokeButton } from '../parts/account-forms.js';
import { Card, Empty } from '../parts/blocks.js';
import { Suggestions } from '../parts/forms.js';
import { Page } from '../parts/page.js';
import { PurchaseTable } from '../parts/purchase-table.js';
import { SubscriptionTable } from '../parts/subscription-table.js';
import { PAGE_SIZE, Pager, Table } from '../parts/table.js';
import { Timeline } from '../parts/timeline.js';
import { None, Plans, Time } from '../parts/values.js';
import { subscriptionPath } from '../paths.js';
import { page } from '../route.js';

/** A customer, an account or a transaction. */
export const accessPage = page('/access', async ({ input, run }) => {
  const explanation = await run(new Explain({ id: input.id, kind: input.kind }));
  const { id, kind, grants } = explanation;
  if (kind === 'subscription') return new Redirect(subscriptionPath(id));

  if (kind === 'transaction')
    return transactionView(explanation, await run(new ListPurchases({ id })));

  const [{ data, next }, purchases, { plans }] = await Promise.all([
    run(new ListSubscriptions({ [kind]: id, after: input.after, limit: PAGE_SIZE })),
    run(new ListPurchases({ [kind]: id, limit: PAGE_SIZE })),
    run(new ShowCatalog()),
  ]);
  return (
    <Page
      title={words(kind)}
      under="Subscriptions"
      lead={<code>{id}</code>}
      actions={kind === 'account' && <GrantDialog account_id={id} />}
    >
      <AccessVerdict {...explanation} />
      <Card title="Subscriptions">
        <SubscriptionTable rows={data} empty={<Empty title="It has no subscription" />} />
      </Card>
      <Pager path="/access" input={input} next={next} />
      {purchases.data.length > 0 && (
        <Card title="Purchases" lead={purchases.next && `The newest ${PAGE_SIZE}.`}>
          <PurchaseTable rows={purchases.data} />
        </Card>
      )}
      {grants.length > 0 && <Grants grants={grants} />}
      <Suggestions id="plans" of={Object.keys(plans)} />
    </Page>
  );
});

function transactionView(explanation: Explanation, purchases: ListPage<PurchaseRow>): VNode {
  const { transaction_id, status, timeline, ...owner } = explanation.transactions[0]!;
  return (
    <Page
      title="Transaction"
      under="Subscriptions"
      lead={<code>{transaction_id}</code>}
      actions={status && <LinkDialog subscription_id={transaction_id} {...owner} />}
    >
      <AccessVerdict {...explanation} />
      <Card title="Purchases" lead={owner.account_reason}>
        <PurchaseTable
          rows={purchases.data}
          empty={<Empty title="It has no one-time purchase" />}
        />
      </Card>
      <Card title="Timeline" lead="Newest first.">
        <Timeline entries={timeline} />
      </Card>
    </Page>
  );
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
