import { Module } from '@nestjs/common';
import { CqrsModule } from '@nestjs/cqrs';
import { GrantHandler } from './accounts/grant.command.js';
import { LinkCsvHandler } from './accounts/link-csv.command.js';
import { LinkCustomDataHandler } from './accounts/link-custom-data.command.js';
import { LinkHandler } from './accounts/link.command.js';
import { RevokeHandler } from './accounts/revoke.command.js';
import { UnlinkHandler } from './accounts/unlink.command.js';
import { ListActionsHandler } from './admin/list-actions.query.js';
import { Operations } from './admin/operations.js';
import { DescribePriceHandler } from './attention/describe-price.query.js';
import { DismissHandler } from './attention/dismiss.command.js';
import { ListAttentionHandler } from './attention/list-attention.query.js';
import { ApplyCatalogHandler } from './catalog/apply-catalog.command.js';
import { CatalogEditor } from './catalog/catalog-editor.js';
import { MapPriceHandler } from './catalog/map-price.command.js';
import { ShowCatalogHandler } from './catalog/show-catalog.query.js';
import { UnmapPriceHandler } from './catalog/unmap-price.command.js';
import { EraseHandler } from './erasure/erase.command.js';
import { ExportLogHandler } from './erasure/export-log.query.js';
import { ListEventsHandler } from './events/list-events.query.js';
import { ShowEventHandler } from './events/show-event.query.js';
import { ExplainHandler } from './explain/explain.query.js';
import { RelabelHandler } from './projection/relabel.command.js';
import { ReplayHandler } from './projection/replay.command.js';
import { ReprojectHandler } from './projection/reproject.command.js';
import { ImportHandler } from './reconciliation/import.command.js';
import { ReconcileHandler } from './reconciliation/reconcile.command.js';
import { Runner } from './reconciliation/runner.js';
import { PermitHandler } from './roles/permit.command.js';
import { FindIdHandler } from './search/find-id.query.js';
import { ShowActivityHandler } from './status/show-activity.query.js';
import { ShowStatusHandler } from './status/show-status.query.js';
import { ListSubscriptionsHandler } from './subscriptions/list-subscriptions.query.js';

/** Every admin operation. The CLI, the API and the console are thin callers of these. */
@Module({
  imports: [CqrsModule.forRoot()],
  providers: [
    ApplyCatalogHandler,
    CatalogEditor,
    DescribePriceHandler,
    DismissHandler,
    ExplainHandler,
    FindIdHandler,
    GrantHandler,
    ImportHandler,
    LinkCsvHandler,
    LinkCustomDataHandler,
    LinkHandler,
    EraseHandler,
    ExportLogHandler,
    ListActionsHandler,
    ListAttentionHandler,
    ListEventsHandler,
    ListSubscriptionsHandler,
    MapPriceHandler,
    Operations,
    PermitHandler,
    ReconcileHandler,
    RelabelHandler,
    ReplayHandler,
    ReprojectHandler,
    RevokeHandler,
    Runner,
    ShowActivityHandler,
    ShowCatalogHandler,
    ShowEventHandler,
    ShowStatusHandler,
    UnlinkHandler,
    UnmapPriceHandler,
  ],
  exports: [Operations, Runner],
})
export class OperationsModule {}
