import { runMain } from '#infra/app/run-main';
import { serveAlone } from '#infra/app/serve';
import { startWebhook } from './webhook-app.js';

await runMain(() => serveAlone(startWebhook));
