import { readFileSync, statSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { InvalidInput, messageOf } from './errors.js';

const MAX_MEGABYTES = 128;

/**
 * A file that a person saved, in UTF-8 or in what its BOM says. Any other encoding could only be
 * guessed, and a wrong guess would link a payment to another account's name.
 */
export function readText(path: string): string {
  try {
    if (statSync(path).size > MAX_MEGABYTES * 2 ** 20) {
      throw new Error(`it is over the limit of ${MAX_MEGABYTES} MiB`);
    }
    const bytes = readFileSync(path);
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    const isEncoding =
      (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA';
    const cause = isEncoding
      ? 'it is not UTF-8. Save it as UTF-8 ("CSV UTF-8" in Excel)'
      : messageOf(error);
    throw new InvalidInput(`Cannot read ${path}: ${cause}.`);
  }
}
