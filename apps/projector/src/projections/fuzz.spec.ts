import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { readEnvelope } from '#domain/log/envelope';
import { redact } from '#domain/log/redact';
import { sign, signatureFault } from '#domain/log/signature';
import { RULES } from '../../../../test/support/fold.js';

const always = (...property) => fc.assert(fc.property(...property), { seed: 6, numRuns: 2000 });

/** The text with a few stretches replaced. */
const damaged = (text, filler) =>
  fc
    .array(fc.tuple(fc.nat(text.length), fc.nat(3), filler), { minLength: 1, maxLength: 3 })
    .map((edits) =>
      edits.reduce((out, [at, cut, added]) => out.slice(0, at) + added + out.slice(at + cut), text),
    );

describe('the signature header', () => {
  const [NOW, BODY] = [1_800_000_000, Buffer.from('{}')];
  const policy = { secrets: ['old', 'new'], toleranceSeconds: 300 };
  const header = sign(BODY, 'new', NOW);
  const [timestamp, digest] = header.split(';');
  const filler = fc.oneof(
    fc.constantFrom('', ';', '=', ' ', '0', 'f', 'ts=', 'h1=', '\n', '9'.repeat(400)),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );

  it('passes only while its timestamp and digest are whole', () => {
    always(damaged(header, filler), (offered) => {
      const fields = offered.split(';').map((field) => field.trim().toLowerCase());
      if (signatureFault(offered, BODY, policy, NOW) !== null) expect(offered).not.toBe(header);
      else expect(fields).toEqual(expect.arrayContaining([timestamp, digest]));
    });
  });

  it('passes for no other body', () => {
    always(fc.uint8Array({ minLength: 1 }), (extra) => {
      expect(signatureFault(header, Buffer.concat([BODY, extra]), policy, NOW)).toBe(
        'wrong_secret',
      );
    });
  });
});

describe('a body', () => {
  const AT = '2026-02-28T23:59:59.123456+01:30';
  const sound = {
    event_id: 'evt_1',
    event_type: 'subscription.updated',
    occurred_at: AT,
    data: {
      id: 'sub_1',
      status: 'active',
      action: 'refund',
      customer_id: 'ctm_1',
      updated_at: AT,
      current_billing_period: { starts_at: AT, ends_at: AT },
      name: 'Ada',
      items: [{ quantity: 1, price: { id: 'pri_1', product_id: 'pro_1', billing_cycle: null } }],
      details: {
        line_items: [{ id: 'txnitm_1', price_id: 'pri_1', quantity: 1, totals: { total: '12' } }],
      },
      custom_data: { ledger_token: 'plt_1', n: 1 },
    },
  };
  const text = JSON.stringify(sound);
  const filler = fc.constantFrom('', '9', '0', '"', '\\u0000', '\\ud800', 'e999', '-', 'é', ']');
  const keys = [...new Set(text.match(/\w+(?=":)/g))];
  const withOneValue = fc
    .tuple(fc.constantFrom(...keys), fc.jsonValue({ stringUnit: 'binary', maxDepth: 2 }))
    .map(([key, value]) => JSON.stringify(sound, (name, old) => (name === key ? value : old)));
  const bodies = fc
    .oneof(damaged(text, filler), withOneValue, fc.json(), fc.uint8Array())
    .map((body) => Buffer.from(body));

  it('gives a short problem, or an envelope that the log can hold', () => {
    const id = expect.stringMatching(/^[!-~]{1,255}$/);
    always(bodies, (body) => {
      const read = readEnvelope(body);
      if ('problem' in read) return void expect(read.problem).toMatch(/^[^\0\n]{1,500}$/);
      expect(read).toMatchObject({ event_id: id, event_type: id, entity_id: id });
      expect(new Date(read.occurred_at).toISOString()).toBe(`${read.occurred_at.slice(0, 23)}Z`);
    });
  });

  it('gives facts that PostgreSQL can hold, redacted or not, whatever its type', () => {
    const types = fc.constantFrom(
      'subscription.updated',
      'adjustment.created',
      'customer.created',
      'transaction.paid',
    );
    const storable = (_, value) => {
      if (typeof value === 'string') expect(value).not.toMatch(/\0|\p{Surrogate}/u);
      if (typeof value === 'number') expect(Number.isFinite(value)).toBe(true);
      return value;
    };
    always(bodies, types, (body, type) => {
      const text = body
        .toString()
        .replace('"active"', type === 'transaction.paid' ? '"paid"' : '$&');
      const facts = RULES.readFacts(type, text);
      JSON.stringify(facts, storable);
      JSON.parse(facts.details?.custom_data ?? '0', storable);
      const redacted = RULES.readFacts(type, redact(text));
      expect(Boolean(redacted.problem)).toBe(Boolean(facts.problem));
    });
  });
});
