import { ShowCatalog } from '../../features/catalog/show-catalog.query.js';
import { Card, Empty } from '../parts/blocks.js';
import { Field, Form, PlanField, Suggestions } from '../parts/forms.js';
import { Page } from '../parts/page.js';
import { Table } from '../parts/table.js';
import { None, Plans } from '../parts/values.js';
import { pathWith } from '../paths.js';
import { page } from '../route.js';

export const catalogPage = page('/catalog', async ({ input, run }) => {
  const { plans, ignore } = await run(new ShowCatalog());
  const entries = Object.entries(plans).sort(([a], [b]) => a.localeCompare(b, 'en'));
  const mappings = [...entries, ...(ignore ? [[null, ignore] as const] : [])].flatMap(
    ([plan, { prices, products }]) => [
      ...prices.map((id) => ({ id, plan, covers: 'This price' })),
      ...products.map((id) => ({
        id,
        plan,
        covers: `This product's ${plan ? 'recurring ' : ''}prices, unless they have their own entry`,
      })),
    ],
  );
  return (
    <Page
      title="Catalog"
      lead="Which plan each of Paddle's prices grants. No event ever changes it."
    >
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
        <Suggestions id="plans" of={Object.keys(plans)} />
      </Card>
      <Card>
        <Table
          rows={mappings}
          empty={
            <Empty title="Nothing is mapped yet">
              A subscription to an unmapped price still counts as paid, and waits under Needs
              attention.
            </Empty>
          }
          columns={{
            Plan: ({ plan }) =>
              plan === null ? (
                <None>Ignored</None>
              ) : (
                <a href={pathWith('/subscriptions', { plan })}>
                  <Plans of={[plan]} />
                </a>
              ),
            'Paddle id': ({ id }) => <code>{id === input.paddle_id ? <mark>{id}</mark> : id}</code>,
            Covers: ({ covers }) => covers,
            Change: ({ id }) => (
              <Form to="/catalog/unmap" fields={{ paddle_id: id, dry_run: 'true' }}>
                <button class="small" aria-label={`Unmap ${id}`}>
                  Unmap…
                </button>
              </Form>
            ),
          }}
        />
      </Card>
    </Page>
  );
});
