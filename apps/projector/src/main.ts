import { runMain } from '#infra/app/run-main';
import { serveAlone } from '#infra/app/serve';
import { startProjector } from './projector-app.js';

await runMain(() => serveAlone(startProjector));
