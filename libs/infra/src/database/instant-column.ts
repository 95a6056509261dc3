import { Column, type ColumnOptions } from 'typeorm';

/**
 * A `timestamptz` column that holds an `Instant`. TypeORM is told that it is text, or it would make
 * a `Date` of it and drop the microseconds. The migrations own the real type.
 */
export function InstantColumn(options: ColumnOptions = {}): PropertyDecorator {
  return Column({ ...options, type: 'text' });
}

/** The database's clock, as a column's default or its new value. */
export const NOW = (): string => 'now()';
