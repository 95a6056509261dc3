import { expect, it } from '@jest/globals';
import { scratchFile } from '../../../test/support/clean-up.js';
import { readText } from './read-text.js';

const TEXT = 'the name of the thing and the other thing in the list of things to do, ñ';

it.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a BOM', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16LE', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
])('reads %s', (_, bytes) => {
  expect(readText(scratchFile('file', bytes))).toBe(TEXT);
});

it('does not guess which code page an accent is in', () => {
  expect(() => readText(scratchFile('file', Buffer.from(TEXT, 'latin1')))).toThrow(
    'Save it as UTF-8',
  );
});
