import { parse, stringify } from 'lossless-json';

/** The same JSON laid out for reading, with every digit kept. Null if that cannot be done. */
export function indentJson(text: string): string | null {
  try {
    return stringify(parse(text), undefined, 2) ?? null;
  } catch {
    return null;
  }
}
