import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { asObject, asText, type JsonObject } from '#domain/json';
import { dataOf } from '#domain/log/event';
import { Database } from '#infra/database/database';
import { IsId } from '../../operation/inputs.js';
import { AdminQuery } from '../../operation/operation.js';

class DescribePriceInput {
  @IsId() price_id!: string;
  /** A subscription or a transaction that has it. */
  @IsId() entity_id!: string;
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

/** What an admin needs to recognise an unmapped price, read from the newest event that has it. */
export class DescribePrice extends AdminQuery<DescribePriceInput, PriceDescription>(
  DescribePriceInput,
) {}

const NEWEST_BODY = `
  SELECT body FROM paddle.events WHERE entity_id = $1 AND position(convert_to($2, 'UTF8') IN body) > 0
  ORDER BY occurred_at DESC LIMIT 1`;

@QueryHandler(DescribePrice)
export class DescribePriceHandler implements IQueryHandler<DescribePrice> {
  constructor(private readonly database: Database) {}

  async execute({ input: { price_id, entity_id } }: DescribePrice): Promise<PriceDescription> {
    const [row] = await this.database.query<{ body: Buffer }>(NEWEST_BODY, [entity_id, price_id]);
    return describePrice(row?.body, price_id);
  }
}

/** What the body of a subscription's or a transaction's event says of one of its prices. */
export function describePrice(body: Buffer | undefined, price_id: string): PriceDescription {
  const { items, details } = dataOf(String(body));
  const listOf = (value: unknown): JsonObject[] => [value].flat().map(asObject);
  const item = listOf(items).find(({ price }) => asObject(price).id === price_id);
  // A transaction has the product on its line, and not on its item.
  const line = listOf(asObject(details).line_items).find((one) => one.price_id === price_id);
  const price = asObject(item?.price);
  const { amount, currency_code } = asObject(price.unit_price);
  const { interval, frequency } = asObject(price.billing_cycle);
  return {
    product_name: asText(asObject((line ?? item)?.product).name),
    price_name: asText(price.name),
    amount: asText(amount),
    currency_code: asText(currency_code),
    interval: asText(interval),
    frequency: typeof frequency === 'number' ? frequency : 1,
  };
}
