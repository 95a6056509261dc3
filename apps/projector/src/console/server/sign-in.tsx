import { HttpException } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { VNode } from 'preact';
import type { Tokens } from '#infra/app/tokens';
import type { Settings } from '#infra/settings';
import { Redirect } from '../answer.js';
import { Notice } from '../parts/blocks.js';
import { Field } from '../parts/forms.js';
import { Page } from '../parts/page.js';
import { localPath } from '../paths.js';
import { MAX_FORM_BYTES } from './protect.js';
import { fieldsOf, respond } from './respond.js';

const ATTEMPTS = {
  max: 10,
  timeWindow: 60_000,
  errorResponseBuilder: () =>
    new HttpException('There were too many attempts to sign in. Wait a minute.', 429),
};

/** The form needs no CSRF token: whoever could forge it already holds ADMIN_TOKEN. */
export function addSignIn(scope: FastifyInstance, settings: Settings, tokens: Tokens): void {
  const isOpen = Boolean(settings.ADMIN_TOKEN);

  scope.get('/sign-in', (request, reply) => {
    const next = localPath(fieldsOf(request).next);
    const isSignedIn = request.session.get('isSignedIn');
    return respond(
      reply,
      isSignedIn ? new Redirect(next) : <SignIn {...{ isOpen, next }} />,
      settings,
    );
  });

  const limits = { bodyLimit: MAX_FORM_BYTES, config: { rateLimit: ATTEMPTS } };
  scope.post('/sign-in', limits, (request, reply) => {
    const fields = fieldsOf(request);
    const next = localPath(fields.next);
    if (tokens.holderOf(fields.token?.trim(), request.ip) !== 'admin') {
      return respond(reply.code(401), <SignIn {...{ isOpen, next }} isRefused />, settings);
    }
    const { session } = request;
    const secure = isOverTls(request);
    session.regenerate();
    session.set('isSignedIn', true);
    session.set('isOverTls', secure);
    session.set('origin', httpsOriginOf(request));
    session.options({ secure });
    reply.generateCsrf();
    return respond(reply, new Redirect(next), settings);
  });
}

/** These headers need no trust: a false one only changes its own sender's cookie. */
function isOverTls({ headers }: FastifyRequest): boolean {
  return [headers.origin, headers['x-forwarded-proto']].some((value) =>
    /^https/.test(String(value)),
  );
}

function httpsOriginOf({ headers: { origin = '' } }: FastifyRequest): string | undefined {
  return origin.startsWith('https://') && URL.canParse(origin) ? origin : undefined;
}

function SignIn(props: { isOpen: boolean; next: string; isRefused?: boolean }): VNode {
  if (!props.isOpen) {
    return (
      <Page title="The console is closed">
        <p>
          Set <code>ADMIN_TOKEN</code> and restart the projector to open it.
        </p>
      </Page>
    );
  }
  return (
    <Page title="Sign in">
      {props.isRefused && <Notice tone="bad">That is not the admin token.</Notice>}
      <form method="post" action="/sign-in" class="stack">
        <input type="hidden" name="next" value={props.next} />
        <Field label="Admin token">
          <input type="password" name="token" autocomplete="current-password" required autofocus />
        </Field>
        <button class="primary">Sign in</button>
      </form>
      <p class="quiet">
        This is the value of <code>ADMIN_TOKEN</code>. With the local database, it is in the file
        that is named at start.
      </p>
    </Page>
  );
}
