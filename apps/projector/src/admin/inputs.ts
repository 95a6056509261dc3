import { applyDecorators } from '@nestjs/common';
import { Transform, Type } from 'class-transformer';
import { IsBoolean, IsInt, IsOptional, Matches, Max, Min, ValidateBy } from 'class-validator';
import { parseInstant } from '#domain/instant';

/** An id of Paddle's or ours. */
export function IsId(options: { each?: boolean } = {}): PropertyDecorator {
  const message = '$property must be an id: 1 to 255 visible ASCII characters.';
  return Matches(/^[!-~]{1,255}$/, { ...options, message });
}

/** A line that a person or the site chose. PostgreSQL cannot hold a NUL or half a character. */
export function IsLine(maxLength: number): PropertyDecorator {
  return Matches(new RegExp(`^[^\\0-\\x1f\\ud800-\\udfff]{1,${maxLength}}$`, 'u'), {
    message: `$property must be one line of text, of 1 to ${maxLength} characters.`,
  });
}

/** A moment, which becomes an `Instant`. A bare day is its start in UTC. */
export function IsTime(): PropertyDecorator {
  const validator = {
    validate: (value: unknown) => parseInstant(value) !== null,
    defaultMessage: () =>
      '$property must be a day such as 2027-03-01, or a time with its zone such as ' +
      '2027-03-01T09:30:00Z.',
  };
  const toInstant = (value: unknown): unknown =>
    typeof value === 'string'
      ? (parseInstant(
          value.replace(/^[\d-]+$/, '$&T00:00Z').replace(/^(.{11}\d\d:\d\d)(?=[Z+-])/, '$1:00'),
        ) ?? value)
      : value;
  return applyDecorators(
    Transform(({ value }) => toInstant(value)),
    ValidateBy({ name: 'isDateString', validator }),
  );
}

/** True or false, also as a query string spells them. */
export function IsFlag(): PropertyDecorator {
  return applyDecorators(
    Transform(({ value }) =>
      value === 'true' ? true : value === 'false' ? false : (value as unknown),
    ),
    IsOptional(),
    IsBoolean(),
  );
}

export class DryRunInput {
  @IsFlag() dry_run?: boolean;
}

export class PageInput {
  @Type(() => Number) @IsOptional() @Max(10_000) @Min(1) @IsInt() limit: number = 100;
  /** The `next` of the page before. */
  @IsOptional() @IsLine(600) after?: string;
}

export interface Page<Row> {
  data: Row[];
  next: string | null;
}

/** Takes up to `limit + 1` rows. The extra one shows that there is another page. */
export function pageOf<Row>(rows: Row[], limit: number, cursorOf: (row: Row) => string): Page<Row> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { data: rows.slice(0, limit), next: last ? cursorOf(last) : null };
}
