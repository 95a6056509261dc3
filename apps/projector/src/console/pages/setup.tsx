import type { VNode } from 'preact';
import { KEY_PERMISSIONS } from '#infra/paddle/permissions';
import type { Settings } from '#infra/settings';
import { ShowAlerts } from '../../features/alerts/show-alerts.query.js';
import {
  type Activity,
  type LastRefusal,
  ShowActivity,
} from '../../features/status/show-activity.query.js';
import { words } from '../format.js';
import { AlertSetup } from '../parts/alert-setup.js';
import { Card, Code, Facts } from '../parts/blocks.js';
import { Page } from '../parts/page.js';
import { Table } from '../parts/table.js';
import { Ago, Badge, None, Plans, Time } from '../parts/values.js';
import { page } from '../route.js';

const WEBHOOK_PATH = '/paddle/webhook';

const SECRETS = [
  {
    name: 'PADDLE_WEBHOOK_SECRET',
    need: 'bad',
    use: "The destination's secret key. Without it every delivery is refused.",
  },
  {
    name: 'PADDLE_API_KEY',
    need: 'warn',
    use: 'A read-only key, with the permissions below. Paddle makes one under My account, Settings, Authentication.',
  },
  {
    name: 'SITE_TOKEN',
    need: 'neutral',
    use: 'Only for a site that asks over HTTP, and for metrics.',
  },
] as const;

export const setupPage = page('/setup', async ({ run, settings, eventTypes, publicUrl }) => (
  <Page
    title="Setup"
    lead={`Connect this ledger to your Paddle ${settings.PADDLE_ENVIRONMENT} account.`}
  >
    <Card
      title="1. Create a notification destination"
      lead="In Paddle, under Events and then Notifications, add a webhook with this URL."
    >
      <div class="copy">
        <Code label="Webhook URL">{webhookUrl(publicUrl ?? 'https://your-host')}</Code>
      </div>
      {publicUrl && !settings.PUBLIC_URL && (
        <p class="quiet">
          This is the address at which you signed in. If Paddle must use another, set{' '}
          <code>PUBLIC_URL</code>.
        </p>
      )}
      {!publicUrl && (
        <p class="quiet">
          Set <code>PUBLIC_URL</code> to the address at which Paddle reaches the webhook app, and
          the whole URL shows here.
        </p>
      )}
    </Card>
    <Card
      title="2. Subscribe it to these events"
      lead="Tick them all. The subscription and adjustment events are required. The transaction events bring purchases and payments at once, and the customer events names and emails. Any other type is only logged."
    >
      <Plans of={eventTypes} />
    </Card>
    <Card
      title="3. Set the secrets"
      lead="Whether this projector has them, not whether they are right. A webhook app that runs apart has its own settings."
    >
      <Secrets settings={settings} />
      <Permissions />
    </Card>
    <Card
      title="4. See that deliveries arrive"
      lead={
        <>
          Then give each price a plan in the <a href="/catalog">catalog</a>.
        </>
      }
    >
      <LastDeliveries {...await run(new ShowActivity())} />
    </Card>
    <AlertSetup settings={settings} alerts={await run(new ShowAlerts())} />
  </Page>
));

/** PUBLIC_URL may be the host alone or the whole URL. A password in it is not shown. */
function webhookUrl(publicUrl: string): string {
  const { origin, pathname } = new URL(publicUrl);
  const base = origin + pathname.replace(/\/+$/, '');
  return base.endsWith(WEBHOOK_PATH) ? base : base + WEBHOOK_PATH;
}

function Secrets({ settings }: { settings: Settings }): VNode {
  return (
    <Table
      rows={SECRETS}
      columns={{
        Setting: ({ name }) => <code class="whole">{name}</code>,
        State: ({ name, need }) =>
          settings[name] ? <Badge tone="good">Set</Badge> : <Badge tone={need}>Not set</Badge>,
        Use: ({ use }) => use,
      }}
    />
  );
}

function Permissions(): VNode {
  return (
    <Table
      rows={Object.values(KEY_PERMISSIONS)}
      columns={{
        'Permission of the key': ({ permission }) => <code class="whole">{permission}</code>,
        'Needed for': ({ use }) => use,
      }}
    />
  );
}

function LastDeliveries(activity: Activity): VNode {
  const { last_accepted_at, last_refusal, is_failing, last_unsigned } = activity;
  // Mostly junk. But until something signed arrives, it may be Paddle Classic or a proxy's doing.
  const unsigned = !last_accepted_at && !last_refusal && last_unsigned;
  const when = (at?: string | null): VNode =>
    at ? (
      <>
        <Time at={at} />
        <small>
          <Ago at={at} />
        </small>
      </>
    ) : (
      <None>None yet</None>
    );
  return (
    <Facts
      of={{
        'Last accepted': when(last_accepted_at),
        'Last refused': when(last_refusal?.at),
        'Cause of the refusal': is_failing && last_refusal && <Cause {...last_refusal} />,
        'Last unsigned request': unsigned && <Cause {...unsigned} />,
      }}
    />
  );
}

function Cause({ reason, advice }: LastRefusal): VNode {
  return (
    <>
      {words(reason)}
      <small>{advice}</small>
    </>
  );
}
