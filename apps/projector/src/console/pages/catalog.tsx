import type { VNode } from 'preact';
import { count, number } from '#infra/numbers';
import {
  DescribeCatalog,
  type DescribedPlan,
} from '../../features/catalog/describe-catalog.query.js';
import { Card, Empty, Facts } from '../parts/blocks.js';
import { CatalogEntries } from '../parts/catalog-entries.js';
import { AdminOnly, Field, Form, PlanField, Suggestions } from '../parts/forms.js';
import { Page } from '../parts/page.js';
import { Plans } from '../parts/values.js';
import { pathWith } from '../paths.js';
import { page } from '../route.js';

export const catalogPage = page('/catalog', async ({ input, run }) => {
  const { plans, ignored } = await run(new DescribeCatalog());
  return (
    <Page
      title="Catalog"
      lead="Which plan each of Paddle's prices grants. No event ever changes it."
    >
      <AdminOnly>
        <Card
          title="Map a price or a product"
          lead="You see who would gain and lose before anything changes."
        >
          <Form to="/catalog/map" fields={{ dry_run: 'true' }}>
            <Field label="Price or product id">
              <input
                class="wide"
                name="paddle_id"
                placeholder="pri_… or pro_…"
                value={input.paddle_id}
                required
              />
            </Field>
            <PlanField />
            <button class="primary">Preview</button>
          </Form>
          <Suggestions id="plans" of={plans.map(({ plan }) => plan)} />
        </Card>
      </AdminOnly>
      {plans.length === 0 && (
        <Card>
          <Empty title="Nothing is mapped yet">
            A subscription to an unmapped price still counts as paid, and waits under Needs
            attention.
          </Empty>
        </Card>
      )}
      {plans.map((plan) => (
        <PlanCard {...plan} marked={input.paddle_id} />
      ))}
      {ignored.length > 0 && (
        <Card title="Ignored" lead="These grant nothing, and need no attention.">
          <CatalogEntries of={ignored} marked={input.paddle_id} isIgnored />
        </Card>
      )}
    </Page>
  );
});

function PlanCard(props: DescribedPlan & { marked?: string }): VNode {
  const { plan, subscriptions, purchases, included, includers, stackable, entries, marked } = props;
  const features = Object.entries(props.features).map(([name, value]) =>
    value === true ? name : `${name}: ${value === false ? 'no' : number(value)}`,
  );
  const holders = (
    <>
      <a href={pathWith('/subscriptions', { plan, entitled: 'true' })}>
        {count(subscriptions, 'subscriber')}
      </a>
      {purchases > 0 && ` and ${count(purchases, 'one-time purchase')}`}
      {entries.length === 0 && '. No price gives it directly.'}
    </>
  );
  const terms = {
    Includes: included.length > 0 ? <Plans of={included} /> : null,
    'Also given by': includers.length > 0 ? <Plans of={includers} /> : null,
    Features: features.length > 0 ? <Plans of={features} /> : null,
    Stackable: stackable ? 'An account may pay for it several times' : null,
  };
  return (
    <Card title={plan} lead={holders}>
      {Object.values(terms).some(Boolean) && <Facts of={terms} />}
      {entries.length > 0 && <CatalogEntries of={entries} marked={marked} />}
    </Card>
  );
}
