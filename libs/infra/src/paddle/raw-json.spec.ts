import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { fieldOf, partsOf, withoutField } from './raw-json.js';

describe('raw JSON', () => {
  it('splits any array into its elements', () => {
    const splits = fc.property(fc.array(fc.jsonValue()), fc.nat(2), (values, indent) => {
      const parts = partsOf(JSON.stringify(values, null, indent));
      expect(parts.map((part) => JSON.stringify(JSON.parse(part)))).toEqual(
        values.map((value) => JSON.stringify(value)),
      );
    });
    fc.assert(splits, { seed: 1 });
  });

  it('touches only the top level, and keeps numbers and escapes as written', () => {
    const inner = '{"url": 12345678901234567890, "a": "\\u00e9\\"}],"}';
    const json = `{"inner": ${inner}, "url" : "x"}`;
    expect(fieldOf(json, 'inner')).toBe(inner);
    expect(fieldOf(json, 'url')).toBe('"x"');
    expect(withoutField(json, 'url')).toBe(`{"inner": ${inner}}`);
  });
});
