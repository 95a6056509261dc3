import { isDeepStrictEqual } from 'node:util';
import { asObject, type JsonObject, quote } from '#domain/json';
import { InvalidInput } from '#infra/errors';

export type NamedValue = [name: string, value: unknown];

/** The fields of a path, a query or a form, where a repeated key was parsed as a list. */
export function textFields(source: unknown): NamedValue[] {
  return Object.entries(asObject(source)).flatMap(([name, values]) =>
    [values].flat().map((value): NamedValue => [name, value]),
  );
}

/**
 * Merges a request's fields into one input. A field with two different values is refused, since
 * picking one could turn a dry run into a real one.
 */
export function mergeFields(fields: readonly NamedValue[]): JsonObject {
  const merged = new Map<string, unknown>();
  for (const [name, value] of fields) {
    if (merged.has(name) && !isDeepStrictEqual(asText(merged.get(name)), asText(value))) {
      throw givenTwice(name);
    }
    merged.set(name, value);
  }
  return Object.fromEntries(merged);
}

export function givenTwice(name: string): InvalidInput {
  return new InvalidInput(`${quote(name)} is given twice, with different values. Give it once.`);
}

/** A URL can only spell `true` and `42` as text. */
function asText(value: unknown): unknown {
  return typeof value === 'boolean' || typeof value === 'number' ? String(value) : value;
}
