import type { FastifyRequest, onRequestHookHandler } from 'fastify';
import type { Lookup } from '../features/site/lookup.js';

type Fields = Record<string, string>;

/**
 * Answers a sound question before Nest sees it, since its pipeline and class-validator cost more
 * than the query. Any other request goes on to the controller, which waits or says what is wrong.
 */
export function shortcutTo(lookup: Lookup): onRequestHookHandler {
  const isSound = ([name, value]: [string, unknown]): boolean =>
    typeof value === 'string' && !!lookup.parameters.get(name)?.test(value);
  const keyOf = ({ query, params }: FastifyRequest): Fields | undefined => {
    const key = { ...(query as Fields), ...(params as Fields) };
    return !('id' in (query as Fields)) && Object.entries(key).every(isSound) ? key : undefined;
  };
  return (request, reply, done) => {
    const key = keyOf(request);
    if (key)
      lookup
        .ask(key)
        .then((json) => reply.type('application/json; charset=utf-8').send(json), done);
    else done();
  };
}
