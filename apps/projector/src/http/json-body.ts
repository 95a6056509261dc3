import type { FastifyInstance } from 'fastify';
import { parse } from 'lossless-json';
import { nestedTooDeep } from '#infra/validate';
import { givenTwice } from '../operation/merge-fields.js';

/**
 * Parses JSON as Fastify does, and also refuses a key with two values, of which Fastify would
 * silently keep the last.
 */
export function addJsonParser(fastify: FastifyInstance): void {
  const parseJson = fastify.getDefaultJsonParser('error', 'error');
  fastify.addContentTypeParser<string>(
    'application/json',
    { parseAs: 'string' },
    (request, text, done) =>
      void parseJson(request, text, (error, body) => done(error ?? problemIn(text), body)),
  );
}

function problemIn(json: string): Error | null {
  try {
    // `trim` drops a byte order mark, which Fastify allows.
    parse(json.trim(), null, {
      parseNumber: Number,
      onDuplicateKey: ({ key }) => {
        throw givenTwice(key);
      },
    });
    return null;
  } catch (error) {
    // This parser recurses, and runs out of stack where JSON.parse does not.
    return (error as Error).name === 'RangeError' ? nestedTooDeep() : (error as Error);
  }
}
