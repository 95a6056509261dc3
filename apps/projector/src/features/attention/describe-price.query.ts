import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { asObject } from '#domain/json';
import { dataOf } from '#domain/log/event';
import { Database } from '#infra/database/database';
import { IsId } from '../../operation/inputs.js';
import { AdminQuery } from '../../operation/operation.js';

class DescribePriceInput {
  @IsId() price_id!: string;
  /** A subscription that has it. */
  @IsId() subscription_id!: string;
}

/** Each text is as Paddle sent it, or null if it was left out or has been erased. */
export interface PriceDescription {
  product_name: string | null;
  price_name: string | null;
  /** In the currency's smallest unit. */
  amount: string | null;
  currency_code: string | null;
  interval: string | null;
  frequency: number;
}

/** What an admin needs to recognise an unmapped price, read from a subscription's last event. */
export class DescribePrice extends AdminQuery<DescribePriceInput, PriceDescription>(
  DescribePriceInput,
) {}

const DESCRIBE = `
  SELECT body FROM paddle.subscriptions JOIN paddle.events ON event_id = last_event_id
  WHERE subscription_id = $1`;

@QueryHandler(DescribePrice)
export class DescribePriceHandler implements IQueryHandler<DescribePrice> {
  constructor(private readonly database: Database) {}

  async execute({
    input: { price_id, subscription_id },
  }: DescribePrice): Promise<PriceDescription> {
    const [row] = await this.database.query<{ body: Buffer }>(DESCRIBE, [subscription_id]);
    const { items } = dataOf(String(row?.body));
    const item = [items]
      .flat()
      .map(asObject)
      .find(({ price }) => asObject(price).id === price_id);
    const price = asObject(item?.price);
    const { amount, currency_code } = asObject(price.unit_price);
    const { interval, frequency } = asObject(price.billing_cycle);
    return {
      product_name: text(asObject(item?.product).name),
      price_name: text(price.name),
      amount: text(amount),
      currency_code: text(currency_code),
      interval: text(interval),
      frequency: typeof frequency === 'number' ? frequency : 1,
    };
  }
}

function text(value: unknown): string | null {
  return typeof value === 'string' && value !== '' ? value.slice(0, 200) : null;
}
