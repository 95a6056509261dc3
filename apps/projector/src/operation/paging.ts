import { Type } from 'class-transformer';
import { IsInt, IsOptional, Matches, Max, Min } from 'class-validator';
import { type FindManyOptions, LessThan, type Repository } from 'typeorm';
import { IsLine } from './inputs.js';
import { type Class, Is, type Shape, TEXT_OR_NULL } from './shapes.js';

export class PageInput {
  @Type(() => Number) @IsOptional() @Max(10_000) @Min(1) @IsInt() limit: number = 100;
  /** The `next` of the page before. */
  @IsOptional() @IsLine(600) after?: string;
}

/** For a list that is in the order of its rows' positions. */
export class PositionPageInput extends PageInput {
  @IsOptional()
  @Matches(/^\d{1,15}$/, { message: '$property must be the position of a row.' })
  override after?: string = undefined;
}

export interface Page<Row> {
  data: Row[];
  next: string | null;
}

export function pageShape<Row>(row: Class<Row>): Shape<Page<Row>> {
  return Is.record({ data: Is.listOf(Is.a(row)), next: TEXT_OR_NULL });
}

/** Takes up to `limit + 1` rows. The extra one shows that there is another page. */
export function pageOf<Row>(rows: Row[], limit: number, cursorOf: (row: Row) => string): Page<Row> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { data: rows.slice(0, limit), next: last ? cursorOf(last) : null };
}

/** One page of a table whose rows have a `position`, newest first. */
export async function pageByPosition<Row extends { position: number }>(
  table: Repository<Row>,
  { after, limit }: PositionPageInput,
): Promise<Page<Row>> {
  const where = after ? { position: LessThan(Number(after)) } : {};
  const options = { where, order: { position: 'DESC' }, take: limit + 1 } as FindManyOptions<Row>;
  return pageOf(await table.find(options), limit, (row) => String(row.position));
}
