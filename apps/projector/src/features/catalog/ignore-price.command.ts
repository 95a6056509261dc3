import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { IsString } from 'class-validator';
import { AdminCommand } from '../../operation/operation.js';
import { CatalogEditInput, CatalogEditor } from './catalog-editor.js';
import type { CatalogReport } from './catalog-report.js';
import { readPaddleId } from './read-catalog-document.js';

export class IgnorePriceInput extends CatalogEditInput {
  @IsString() paddle_id!: string;
}

/** Says that a price, or every price of a product, grants nothing and needs no attention. */
export class IgnorePrice extends AdminCommand<IgnorePriceInput, CatalogReport>(IgnorePriceInput) {}

@CommandHandler(IgnorePrice)
export class IgnorePriceHandler implements ICommandHandler<IgnorePrice> {
  constructor(private readonly editor: CatalogEditor) {}

  execute({ input, caller }: IgnorePrice): Promise<CatalogReport> {
    const id = readPaddleId(input.paddle_id);
    return this.editor.edit(
      (catalog) => ({ ...catalog, mappings: new Map(catalog.mappings).set(id, null) }),
      input,
      caller,
    );
  }
}
