import { describe, expect, it } from '@jest/globals';
import { scratchFile } from '../support/clean-up.js';
import { openLedger } from '../support/open-ledger.js';

const YAML = 'plans:\n  Café:\n    prices: [pri_1]\n';

describe('a catalog file', () => {
  it.each([
    ['old Mac line ends and separate accents', YAML.replaceAll('\n', '\r').normalize('NFD')],
    ['UTF-16', Buffer.from(`\ufeff${YAML}`, 'utf16le')],
    ['JSON with tabs', '\ufeff{\r\n\t"plans": {\r\n\t\t"Café": {"prices": ["pri_1"]}\r\n\t}\r\n}'],
  ])('may be in %s', async (_, content) => {
    const ledger = await openLedger();
    await ledger.cli('catalog', 'apply', scratchFile('catalog', content));
    expect(await ledger.sql('SELECT * FROM paddle.catalog')).toEqual([
      { paddle_id: 'pri_1', plan: 'Café' },
    ]);
  });
});
