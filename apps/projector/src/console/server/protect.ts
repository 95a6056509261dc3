import { randomBytes, scryptSync } from 'node:crypto';
import csrfProtection from '@fastify/csrf-protection';
import formbody from '@fastify/formbody';
import helmet from '@fastify/helmet';
import rateLimit from '@fastify/rate-limit';
import secureSession from '@fastify/secure-session';
import type { FastifyInstance } from 'fastify';
import type { Settings } from '#infra/settings';
import type { Frame } from '../parts/frame.js';

declare module '@fastify/secure-session' {
  interface SessionData {
    isSignedIn: boolean;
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

  await scope.register(secureSession, {
    key: sessionKey(settings.ADMIN_TOKEN),
    // Cookies ignore the port, and a sandbox often runs beside production.
    cookieName: `paddle_ledger_${settings.PADDLE_ENVIRONMENT}`,
    expiry: SESSION_SECONDS,
    cookie: { path: '/', httpOnly: true, sameSite: 'lax' },
  });
  scope.addHook('onRequest', (request, _reply, done) => {
    request.session.options({ secure: request.session.get('isOverTls') });
    done();
  });
  await scope.register(csrfProtection, { sessionPlugin: '@fastify/secure-session' });
}

/** Every projector derives the same key, and a new token ends every session. */
function sessionKey(adminToken: string | undefined): Buffer {
  return adminToken ? scryptSync(adminToken, 'paddle-ledger console', 32) : randomBytes(32);
}
