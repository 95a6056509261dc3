import type { FastifyRequest } from 'fastify';
import { asObject } from '#domain/json';
import type { UnsentForm } from '../parts/form-again.js';
import { type Fields, localPath } from '../paths.js';

/** Another site's form is never offered again, or one click would send it. */
export function isFromConsole({ headers }: FastifyRequest): boolean {
  const { origin = '', host, 'sec-fetch-site': site } = headers;
  return site ? site === 'same-origin' : URL.canParse(origin) && new URL(origin).host === host;
}

/** A form as it was typed. It never throws, since it serves the answer to any error. */
export function unsentForm(to: string, body: unknown): UnsentForm {
  const texts = Object.entries(asObject(body)).filter(([, value]) => typeof value === 'string');
  const { _csrf, _back, ...fields } = Object.fromEntries(texts) as Fields;
  return { to: localPath(to), back: localPath(_back), fields };
}
