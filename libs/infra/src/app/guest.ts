import { Injectable } from '@nestjs/common';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyRequest } from 'fastify';

/**
 * On one port the projector is the host, and the webhook app its guest. The host answers these for
 * both.
 */
const SHARED_ROUTES: readonly unknown[] = ['/healthz', '/readyz', '/metrics'];

/** The webhook app, when it has no port of its own and is served on this app's public one. */
@Injectable()
export class Guest {
  app?: NestFastifyApplication;
}

/** Hands the guest its requests before any other hook has run, with their bodies unread. */
export function admitGuest(host: NestFastifyApplication, guest: NestFastifyApplication): void {
  host.get(Guest).app = guest;
  const webhook = guest.getHttpAdapter().getInstance();
  const projector = host.getHttpAdapter().getInstance();
  projector.addHook('onRequest', (request, reply, done) => {
    if (!isForWebhook(request)) return done();
    reply.hijack();
    webhook.routing(request.raw, reply.raw);
  });
}

/**
 * A signed request goes to the webhook app whatever its path, so that a mistyped URL is counted.
 */
function isForWebhook(request: FastifyRequest): boolean {
  if (request.url.startsWith('/paddle/')) return true;
  return 'paddle-signature' in request.headers && !SHARED_ROUTES.includes(request.routeOptions.url);
}
