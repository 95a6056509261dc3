import { expect, it } from '@jest/globals';
import { indentJson } from './indent-json.js';

it('indents, and keeps every digit', () => {
  expect(indentJson('{"id":12345678901234567890}')).toBe('{\n  "id": 12345678901234567890\n}');
});

it.each([400, 100_000])('leaves JSON of depth %d as it is', (depth) => {
  const text = '['.repeat(depth) + ']'.repeat(depth);
  expect(indentJson(text)).toBe(text);
});

it.each(['{"isLosslessNumber":true}', '{"__proto__":{"a":1}}'])('keeps all of %s', (text) => {
  expect(indentJson(text).replace(/\s/g, '')).toBe(text);
});
