import type { VNode } from 'preact';
import type { Settings } from '#infra/settings';
import { Notice } from '../parts/blocks.js';
import { FormAgain, type UnsentForm } from '../parts/form-again.js';
import { Field, Hidden } from '../parts/forms.js';
import { Page } from '../parts/page.js';

const WARNINGS = new Map([
  ['unsent', 'Your sign-in had ended, so that form changed nothing. Sign in, and send it again.'],
  [
    'unrecorded',
    'This browser is signed out, but the database has not recorded that. Until it does, a copy of the cookie may work on another projector, or after a restart. A new token ends every copy.',
  ],
]);

interface SignInProps {
  settings: Settings;
  next: string;
  /** Why the visitor is here, if that needs saying. */
  why?: string;
  /** A form that waits for the sign-in, as text. */
  unsent?: string;
  isRefused?: boolean;
}

export function SignInPage({ settings, next, why, unsent, isRefused }: SignInProps): VNode {
  const { ADMIN_TOKEN, VIEWER_TOKEN } = settings;
  if (!ADMIN_TOKEN && !VIEWER_TOKEN) {
    return (
      <Page title="The console is closed">
        <p>
          Set <code>ADMIN_TOKEN</code> and restart the projector to open it.
        </p>
      </Page>
    );
  }
  const warning = WARNINGS.get(why ?? '');
  const label = VIEWER_TOKEN ? 'Admin token or viewer token' : 'Admin token';
  return (
    <Page title="Sign in">
      {warning && <Notice tone="warn">{warning}</Notice>}
      {isRefused && <Notice tone="bad">That is not the {label.toLowerCase()}.</Notice>}
      <form method="post" action="/sign-in" class="stack">
        <Hidden fields={{ next, why, unsent }} />
        <Field label={label}>
          <input type="password" name="token" autocomplete="current-password" required autofocus />
        </Field>
        <button class="primary">Sign in</button>
      </form>
      <p class="quiet">
        This is the value of <code>ADMIN_TOKEN</code>. With the local database, it is in the file
        that is named at start.
        {VIEWER_TOKEN && (
          <>
            {' '}
            <code>VIEWER_TOKEN</code> only reads.
          </>
        )}
      </p>
    </Page>
  );
}

export function UnsentPage(form: UnsentForm): VNode {
  return (
    <Page title="Not sent yet">
      <Notice tone="warn">
        This form has changed nothing so far. Check it, and send it again.
      </Notice>
      <FormAgain {...form} />
    </Page>
  );
}
