import { Module } from '@nestjs/common';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { HealthController } from '#infra/app/health.controller';
import { Metrics, MetricsController } from '#infra/app/metrics.controller';
import { Readiness } from '#infra/app/readiness';
import { type RunningApp, startApp } from '#infra/app/start-app';
import { Database } from '#infra/database/database';
import { createLog } from '#infra/log';
import type { Settings } from '#infra/settings';
import { AccountsController } from './accounts/accounts.controller.js';
import { GrantExpiry } from './accounts/grant-expiry.js';
import { configureApi } from './api/configure-api.js';
import { ListsController } from './api/lists.controller.js';
import { DismissalsController } from './attention/dismissals.controller.js';
import { CatalogController } from './catalog/catalog.controller.js';
import { Pusher } from './changes/pusher.js';
import { configureConsole } from './console/configure-console.js';
import { Jobs } from './console/jobs/jobs.js';
import { ErasureController } from './erasure/erasure.controller.js';
import { ExplainController } from './explain/explain.controller.js';
import { OperationsModule } from './operations.module.js';
import { ProjectionController } from './projection/projection.controller.js';
import { Projector } from './projection/projector.js';
import { ReconciliationController } from './reconciliation/reconciliation.controller.js';
import { ReconciliationSchedule } from './reconciliation/schedule.js';
import { SiteController } from './site/site.controller.js';
import { StatusMetrics } from './status/status-metrics.js';
import { StatusController } from './status/status.controller.js';
import { TallyUpkeep } from './status/tally-upkeep.js';

@Module({
  imports: [OperationsModule],
  controllers: [
    AccountsController,
    CatalogController,
    DismissalsController,
    ErasureController,
    ExplainController,
    HealthController,
    ListsController,
    MetricsController,
    ProjectionController,
    ReconciliationController,
    SiteController,
    StatusController,
  ],
  providers: [
    GrantExpiry,
    Jobs,
    Projector,
    Pusher,
    Readiness,
    ReconciliationSchedule,
    TallyUpkeep,
    { provide: Metrics, useClass: StatusMetrics },
  ],
})
class ProjectorModule {}

async function configure(app: NestFastifyApplication): Promise<void> {
  configureApi(app);
  await configureConsole(app);
}

export function startProjector(settings: Settings, databaseUrl: string): Promise<RunningApp> {
  return startApp(
    { module: ProjectorModule, address: ['ADMIN_HOST', 'ADMIN_PORT'], configure },
    {
      settings,
      log: createLog('projector', settings.LOG_LEVEL),
      database: new Database(databaseUrl),
    },
  );
}
