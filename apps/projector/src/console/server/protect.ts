import { createHash, randomBytes, scryptSync } from 'node:crypto';
import csrfProtection from '@fastify/csrf-protection';
import formbody from '@fastify/formbody';
import helmet from '@fastify/helmet';
import rateLimit from '@fastify/rate-limit';
import secureSession from '@fastify/secure-session';
import type { FastifyInstance } from 'fastify';
import type { Settings } from '#infra/settings';
import type { Frame } from '../parts/frame.js';
import type { Pass, Visitor } from './sessions.js';

declare module 'fastify' {
  interface FastifyRequest {
    /** Who is signed in to the console, if anyone. */
    visitor?: Visitor;
  }
}

declare module '@fastify/secure-session' {
  interface SessionData {
    pass: Pass;
    isOverTls: boolean;
    /** The https address that the browser showed at sign-in, whatever a proxy made of `Host`. */
    origin: string;
    notice: Frame['notice'];
  }
}

const SESSION_SECONDS = 12 * 3600;
export const MAX_FORM_BYTES = 64 * 1024;

/** Fastify keeps all of this inside `scope`, so that no form and no cookie reaches the API. */
export async function protect(scope: FastifyInstance, settings: Settings): Promise<void> {
  await scope.register(helmet, {
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: ["'none'"],
        styleSrc: ["'self'"],
        imgSrc: ["'self'"],
        formAction: ["'self'"],
        baseUri: ["'none'"],
        frameAncestors: ["'none'"],
      },
    },
    // Under no-referrer a form's Origin is "null", and sign-in reads the scheme from it.
    referrerPolicy: { policy: 'same-origin' },
    // That is for whoever terminates TLS to decide, as it binds the whole host.
    strictTransportSecurity: false,
  });
  await scope.register(rateLimit, { global: false });
  await scope.register(formbody, { bodyLimit: MAX_FORM_BYTES });

  const key = sessionKey(settings);
  const tag = createHash('sha256').update(key).digest('hex').slice(0, 8);
  await scope.register(secureSession, {
    key,
    // Cookies ignore the port, so each console on a host needs a name of its own.
    cookieName: `paddle_ledger_${settings.PADDLE_ENVIRONMENT}_${tag}`,
    expiry: SESSION_SECONDS,
    cookie: { path: '/', httpOnly: true, sameSite: 'lax' },
  });
  scope.decorateRequest('visitor');
  scope.addHook('onRequest', (request, _reply, done) => {
    request.session.options({ secure: request.session.get('isOverTls') });
    done();
  });
  await scope.register(csrfProtection, { sessionPlugin: '@fastify/secure-session' });
}

/** Every projector derives the same key, and a new token ends every session. */
function sessionKey({ ADMIN_TOKEN, VIEWER_TOKEN, PADDLE_ENVIRONMENT }: Settings): Buffer {
  const token = ADMIN_TOKEN ?? VIEWER_TOKEN;
  return token ? scryptSync(token, `paddle-ledger ${PADDLE_ENVIRONMENT}`, 32) : randomBytes(32);
}
