import type { VNode } from 'preact';
import { PREFIXES } from '../../features/catalog/catalog-document.js';
import {
  type DescribedEntry,
  MAX_PRICES_OF_PRODUCT,
} from '../../features/catalog/describe-catalog.query.js';
import { Form, FormDialog, PlanField } from './forms.js';
import { priceLabel } from './prices.js';

interface Shown {
  isIgnored?: boolean;
  /** The id that was searched for. */
  marked?: string;
}

export function CatalogEntries({ of, ...shown }: Shown & { of: DescribedEntry[] }): VNode {
  return (
    <ul class="items">
      {of.map((entry) => (
        <Entry {...entry} {...shown} />
      ))}
    </ul>
  );
}

function Entry({ paddle_id, prices, isIgnored, marked }: DescribedEntry & Shown): VNode {
  const isProduct = !paddle_id.startsWith(PREFIXES.prices);
  const name = prices.find((price) => price.product_name)?.product_name;
  // A product's plan is for its recurring prices alone.
  const covered = prices.filter((price) => !isProduct || isIgnored || price.interval);
  const fields = { paddle_id, dry_run: 'true' };
  return (
    <li>
      <div>
        <h3>{name ?? `A ${isProduct ? 'product' : 'price'} with no known name`}</h3>
        {covered.map((price) => (
          <p>{priceLabel(price) || price.price_id}</p>
        ))}
        <p class="quiet">
          <code>{paddle_id === marked ? <mark>{paddle_id}</mark> : paddle_id}</code>
        </p>
        {isProduct && (
          <p class="quiet">
            Every {!isIgnored && 'recurring '}price of this product that has no entry of its own.
            {prices.length === MAX_PRICES_OF_PRODUCT && ' Only the latest are listed.'}
          </p>
        )}
      </div>
      <div class="row compact" role="group" aria-label={paddle_id}>
        <FormDialog
          verb="Change plan"
          title={`Change the plan of ${paddle_id}`}
          lead="You see who would gain and lose before anything changes."
          to="/catalog/map"
          fields={fields}
        >
          <PlanField />
        </FormDialog>
        {!isIgnored && (
          <Form to="/catalog/ignore" fields={fields}>
            <button aria-label={`Ignore ${paddle_id}`}>Ignore…</button>
          </Form>
        )}
        <Form to="/catalog/unmap" fields={fields}>
          <button aria-label={`Unmap ${paddle_id}`}>Unmap…</button>
        </Form>
      </div>
    </li>
  );
}
