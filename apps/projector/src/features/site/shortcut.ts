import { RouteConfig } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyRequest, onRequestHookHandler } from 'fastify';
import { mayUseSiteRoutes } from '#infra/app/bearer.guard';
import type { Tokens } from '#infra/app/tokens';
import type { Answers, Topic } from './answers.js';
import type { Key } from './lookup.js';

/**
 * Answers the route before Nest sees the request, since Nest's pipeline and class-validator cost
 * several times as much as the query. Only a sound question with the right token is answered so.
 * Any other goes on to the controller, which waits or says what is wrong.
 */
export const Shortcut = (topic: Topic): MethodDecorator => RouteConfig({ topic });

export function addShortcuts(fastify: FastifyInstance, answers: Answers, tokens: Tokens): void {
  fastify.addHook('onRoute', (route) => {
    const { topic } = { ...route.config } as { topic?: Topic };
    if (topic) route.onRequest = shortcutTo(topic, answers, tokens);
  });
}

function shortcutTo(topic: Topic, answers: Answers, tokens: Tokens): onRequestHookHandler {
  return (request, reply, done) => {
    const key = keyOf(request);
    const lookup = key && answers.lookupFor(topic, key);
    if (!lookup || !mayUseSiteRoutes(tokens.peek(request))) return done();
    lookup.ask(key).then((json) => reply.type('application/json; charset=utf-8').send(json), done);
  };
}

/** An `id` in the query would be a second one, which the controller refuses. */
function keyOf({ query, params }: FastifyRequest): Key | undefined {
  return 'id' in (query as Key) ? undefined : Object.assign({}, query, params);
}
