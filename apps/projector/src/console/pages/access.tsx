import type { VNode } from 'preact';
import { ShowCatalog } from '../../features/catalog/show-catalog.query.js';
import { Explain } from '../../features/explain/explain.query.js';
import type { ExplainedGrant } from '../../features/explain/explanation.js';
import { ListSubscriptions } from '../../features/subscriptions/list-subscriptions.query.js';
import { Redirect } from '../answer.js';
import { words } from '../format.js';
import { AccessVerdict } from '../parts/access-verdict.js';
import { GrantDialog, RevokeButton } from '../parts/account-forms.js';
import { Card, Empty } from '../parts/blocks.js';
import { Suggestions } from '../parts/forms.js';
import { Page } from '../parts/page.js';
import { SubscriptionTable } from '../parts/subscription-table.js';
import { PAGE_SIZE, Pager, Table } from '../parts/table.js';
import { None, Plans, Time } from '../parts/values.js';
import { subscriptionPath } from '../paths.js';
import { page } from '../route.js';

/** A customer or an account. */
export const accessPage = page('/access', async ({ input, run }) => {
  const explanation = await run(new Explain({ id: input.id, kind: input.kind }));
  const { id, kind, grants } = explanation;
  if (kind === 'subscription') return new Redirect(subscriptionPath(id));

  const [{ data, next }, { plans }] = await Promise.all([
    run(new ListSubscriptions({ [kind]: id, after: input.after, limit: PAGE_SIZE })),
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
      {grants.length > 0 && <Grants grants={grants} />}
      <Suggestions id="plans" of={Object.keys(plans)} />
    </Page>
  );
});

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
