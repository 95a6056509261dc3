import { serve } from '@hono/node-server';
import { Ledger } from './ledger.js';
import { createSite } from './site.js';

const setting = (name: string): string | undefined => process.env[name]?.trim() || undefined;

function refuse(reason: string): never {
  console.error(reason);
  process.exit(2);
}

const token = setting('SITE_TOKEN') ?? refuse('Set SITE_TOKEN to the one that the ledger has.');
const url = setting('LEDGER_URL') ?? 'http://127.0.0.1:8081';
if (!/^https?:/.test(url) || !URL.canParse(url)) refuse('LEDGER_URL must be an http or https URL.');
const port = Number(setting('SITE_PORT') ?? 3000);
const [clientToken, priceId] = [setting('PADDLE_CLIENT_TOKEN'), setting('PADDLE_PRICE_ID')];
if (!clientToken !== !priceId)
  refuse('Set both PADDLE_CLIENT_TOKEN and PADDLE_PRICE_ID, or neither.');

const site = createSite({
  ledger: new Ledger(url, token),
  paddle: clientToken && priceId ? { clientToken, priceId } : undefined,
});
// Loopback only, for as long as the sign-in is pretended.
serve({ fetch: site.fetch, hostname: '127.0.0.1', port }, (address) =>
  console.log(`The site is at http://127.0.0.1:${address.port}`),
);
