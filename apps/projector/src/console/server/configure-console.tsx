import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyError, FastifyInstance } from 'fastify';
import { asObject } from '#domain/json';
import { Guest } from '#infra/app/guest';
import { Tokens } from '#infra/app/tokens';
import { Log } from '#infra/log';
import { Settings } from '#infra/settings';
import { Engine } from '../../engine/engine.js';
import { problemOf } from '../../http/problem.filter.js';
import { Operations } from '../../operation/operations.js';
import { CONSOLE_ADVICE } from '../advice.js';
import { Redirect } from '../answer.js';
import { ICON, STYLES } from '../assets.js';
import { Jobs } from '../jobs.js';
import { ProblemPage } from '../pages/problem.js';
import { localPath, pathWith } from '../paths.js';
import { protect } from './protect.js';
import { fieldsOf, respond } from './respond.js';
import { ROUTES } from './routes.js';
import { addSignIn } from './sign-in.js';

const STALE_FORM = 'This form is from another session. Nothing was changed. Open its page again.';

export async function configureConsole(app: NestFastifyApplication): Promise<void> {
  const [settings, log] = [app.get(Settings), app.get(Log)];

  await app
    .getHttpAdapter()
    .getInstance()
    .register(async (scope) => {
      await protect(scope, settings);
      scope.setErrorHandler((error: FastifyError, request, reply) => {
        const { status, detail } = problemOf(error, log, CONSOLE_ADVICE);
        const message = /^FST_CSRF/.test(error.code) ? STALE_FORM : detail;
        // Not `fieldsOf`, whose own refusal may be the error.
        const { _back } = asObject(request.body);
        const back = localPath(typeof _back === 'string' ? _back : undefined);
        return respond(
          reply.code(status),
          <ProblemPage {...{ status, message, back }} />,
          settings,
        );
      });

      for (const { url, type, content } of [ICON, STYLES]) {
        scope.get(url, (_request, reply) =>
          reply.type(type).header('cache-control', 'max-age=31536000, immutable').send(content),
        );
      }
      scope.get('/*', (request, reply) => {
        if (request.url.startsWith('/api/')) return reply.callNotFound();
        const missing = <ProblemPage status={404} message="There is no page here." back="/" />;
        return respond(reply.code(404), missing, settings);
      });
      addSignIn(scope, settings, app.get(Tokens));
      await scope.register((signedIn, _options, done) => {
        addSignedInRoutes(signedIn, app);
        done();
      });
    });
}

function addSignedInRoutes(scope: FastifyInstance, app: NestFastifyApplication): void {
  const [settings, operations, jobs] = [app.get(Settings), app.get(Operations), app.get(Jobs)];
  const run = operations.run.bind(operations);
  const { eventTypes } = app.get(Engine);
  const hasWebhook = Boolean(app.get(Guest).app);

  scope.addHook('onRequest', (request, reply, done) => {
    if (request.session.get('isSignedIn')) return done();
    const next = request.method === 'GET' && request.url !== '/' ? request.url : undefined;
    respond(reply, new Redirect(pathWith('/sign-in', { next })), settings);
  });
  scope.addHook('preHandler', (request, reply, done) =>
    request.method === 'POST' ? scope.csrfProtection(request, reply, done) : done(),
  );

  scope.post('/sign-out', (request, reply) => {
    request.session.delete();
    return respond(reply, new Redirect('/sign-in'), settings);
  });
  for (const { method, url, answer } of ROUTES) {
    scope.route({
      method,
      url,
      async handler(request, reply) {
        const { _csrf, _back, ...input } = fieldsOf(request);
        const publicUrl =
          settings.PUBLIC_URL ?? (hasWebhook ? request.session.get('origin') : undefined);
        const visit = { input, back: localPath(_back), run, jobs, settings, eventTypes, publicUrl };
        return respond(reply, await answer(visit), settings);
      },
    });
  }
}
