import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { Catalog } from '#domain/catalog/catalog';
import { NotFound } from '#infra/errors';
import { IsId } from '../../operation/inputs.js';
import { AdminCommand } from '../../operation/operation.js';
import { because } from '../../operation/refusal-codes.js';
import { CatalogEditInput, CatalogEditor } from './catalog-editor.js';
import type { CatalogReport } from './catalog-report.js';

export class UnmapPriceInput extends CatalogEditInput {
  /** Any id, since plain SQL can add one that `map` would refuse. */
  @IsId() paddle_id!: string;
}

export class UnmapPrice extends AdminCommand<UnmapPriceInput, CatalogReport>(UnmapPriceInput) {}

@CommandHandler(UnmapPrice)
export class UnmapPriceHandler implements ICommandHandler<UnmapPrice> {
  constructor(private readonly editor: CatalogEditor) {}

  execute({ input, caller }: UnmapPrice): Promise<CatalogReport> {
    const id = input.paddle_id;
    const without = (catalog: Catalog): Catalog => {
      const rest = new Map(catalog.mappings);
      if (!rest.delete(id))
        throw new NotFound(
          `The catalog does not map ${id}.`,
          because('not_mapped', { paddle_id: id }),
        );
      return { ...catalog, mappings: rest };
    };
    return this.editor.edit(without, input, caller);
  }
}
