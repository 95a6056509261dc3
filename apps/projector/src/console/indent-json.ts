import { isDeepStrictEqual } from 'node:util';
import { parse, stringify } from 'lossless-json';
import { isDeeper } from '#domain/json';

/** Each level lengthens every line under it, and a buyer chooses the depth of `custom_data`. */
const MAX_DEPTH = 16;

/** The same JSON laid out for reading, with every digit kept, or else the text as it is. */
export function indentJson(text: string): string {
  try {
    const value = parse(text);
    if (isDeeper(value, MAX_DEPTH)) return text;
    const indented = stringify(value, undefined, 2)!;
    // Some keys, such as __proto__, do not survive the library.
    return isDeepStrictEqual(JSON.parse(indented), JSON.parse(text)) ? indented : text;
  } catch {
    return text;
  }
}
