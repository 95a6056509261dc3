import type { VNode } from 'preact';
import type { Settings } from '#infra/settings';
import { Form } from './forms.js';

export function ReconcileButton({ settings }: { settings: Settings }): VNode {
  return settings.PADDLE_API_KEY ? (
    <Form to="/reconcile">
      <button>Reconcile now</button>
    </Form>
  ) : (
    <a href="/setup">Reconciling needs an API key</a>
  );
}
