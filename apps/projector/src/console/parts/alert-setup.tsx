import type { VNode } from 'preact';
import type { Settings } from '#infra/settings';
import type { AlertDelivery } from '../../features/alerts/show-alerts.query.js';
import { Card, Facts, Notice } from './blocks.js';
import { Form } from './forms.js';
import { Badge, None, Time } from './values.js';

export function AlertSetup(props: { settings: Settings; alerts: AlertDelivery }): VNode {
  const { ALERT_URL, HEARTBEAT_URL } = props.settings;
  const { sent_at, last_error } = props.alerts;
  const stateOf = (url: string | undefined, use: string): VNode => (
    <>
      {url ? <Badge tone="neutral">Set</Badge> : <Badge tone="warn">Not set</Badge>}
      <small>{use}</small>
    </>
  );
  return (
    <Card
      title="5. Be told when something is wrong"
      lead="Both URLs are secrets, so this shows only whether this projector has them."
      aside={
        ALERT_URL && (
          <Form to="/test-alert">
            <button>Send a test alert</button>
          </Form>
        )
      }
    >
      {ALERT_URL && last_error && (
        <Notice tone="bad">An alert is waiting, and is tried every minute. {last_error}</Notice>
      )}
      <Facts
        of={{
          ALERT_URL: stateOf(ALERT_URL, "A chat channel's incoming webhook."),
          HEARTBEAT_URL: stateOf(HEARTBEAT_URL, 'A monitor that expects a GET every five minutes.'),
          'Last alert sent': sent_at ? <Time at={sent_at} /> : <None>None yet</None>,
        }}
      />
    </Card>
  );
}
