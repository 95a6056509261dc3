import { readFileSync, statSync } from 'node:fs';
import chardet from 'chardet';
import iconv from 'iconv-lite';
import { InvalidInput, messageOf } from './errors.js';

const MAX_MEGABYTES = 128;

/** A file that a person saved, as text, whichever encoding their editor chose. */
export function readText(path: string): string {
  try {
    if (statSync(path).size > MAX_MEGABYTES * 2 ** 20) {
      throw new Error(`it is over the limit of ${MAX_MEGABYTES} MiB`);
    }
    const bytes = readFileSync(path);
    return iconv.decode(bytes, chardet.detect(bytes) ?? 'UTF-8');
  } catch (error) {
    throw new InvalidInput(`Cannot read ${path}: ${messageOf(error)}.`);
  }
}
