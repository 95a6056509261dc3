import type { VNode } from 'preact';
import { count, money } from '#infra/numbers';
import type { PriceDescription } from '../../features/attention/describe-price.query.js';
import { Form, PlanField } from './forms.js';

/** Such as "$29.00 every month · Monthly". Empty if neither is known. */
export function priceLabel(price: PriceDescription): string {
  return [costOf(price), price.price_name].filter(Boolean).join(' · ');
}

function costOf({ amount, currency_code, interval, frequency }: PriceDescription): string | null {
  const cost = money(amount, currency_code);
  if (!cost || !interval) return cost;
  return `${cost} every ${frequency === 1 ? interval : count(frequency, interval)}`;
}

/** Asks for an unmapped price's plan, and leads to a dry run of that mapping. */
export function MapPriceForm({ price_id }: { price_id: string }): VNode {
  return (
    <Form to="/catalog/map" fields={{ paddle_id: price_id, dry_run: 'true' }}>
      <PlanField placeholder="Pick or name one" />
      <button class="primary">Preview</button>
    </Form>
  );
}
