import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { IsString } from 'class-validator';
import { AdminCommand } from '../../operation/operation.js';
import { CatalogEditInput, CatalogEditor } from './catalog-editor.js';
import type { CatalogReport } from './catalog-report.js';
import { readPaddleId, readPlanName } from './read-catalog-document.js';

export class MapPriceInput extends CatalogEditInput {
  @IsString() paddle_id!: string;
  @IsString() plan!: string;
}

/** Maps a price, or a product for all of its prices, to a plan. */
export class MapPrice extends AdminCommand<MapPriceInput, CatalogReport>(MapPriceInput) {}

@CommandHandler(MapPrice)
export class MapPriceHandler implements ICommandHandler<MapPrice> {
  constructor(private readonly editor: CatalogEditor) {}

  execute({ input, caller }: MapPrice): Promise<CatalogReport> {
    const [id, plan] = [readPaddleId(input.paddle_id), readPlanName(input.plan)];
    return this.editor.edit(
      (catalog) => ({ ...catalog, mappings: new Map(catalog.mappings).set(id, plan) }),
      input,
      caller,
    );
  }
}
