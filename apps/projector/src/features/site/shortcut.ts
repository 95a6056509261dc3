import { RouteConfig } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyRequest, onRequestHookHandler } from 'fastify';
import { mayUseSiteRoutes } from '#infra/app/bearer.guard';
import type { Tokens } from '#infra/app/tokens';
import type { Answers, LookupName } from './answers.js';
import type { Lookup } from './lookup.js';

type Fields = Record<string, string>;

/**
 * Lets this lookup answer the route before Nest sees the request, since Nest's pipeline and
 * class-validator cost several times as much as the query. Only a sound question with the right
 * token is answered so. Any other goes on to the controller, which waits or says what is wrong.
 */
export const Shortcut = (lookup: LookupName): MethodDecorator => RouteConfig({ lookup });

export function addShortcuts(fastify: FastifyInstance, answers: Answers, tokens: Tokens): void {
  fastify.addHook('onRoute', (route) => {
    const { lookup } = { ...route.config } as { lookup?: LookupName };
    if (lookup) route.onRequest = shortcutTo(answers.lookups[lookup], tokens);
  });
}

function shortcutTo(lookup: Lookup, tokens: Tokens): onRequestHookHandler {
  return (request, reply, done) => {
    const key = keyOf(request);
    if (!key || !lookup.accepts(key) || !mayUseSiteRoutes(tokens.peek(request))) return done();
    lookup.ask(key).then((json) => reply.type('application/json; charset=utf-8').send(json), done);
  };
}

/** An `id` in the query would be a second one. */
function keyOf({ query, params }: FastifyRequest): Fields | undefined {
  return 'id' in (query as Fields) ? undefined : Object.assign({}, query, params);
}
