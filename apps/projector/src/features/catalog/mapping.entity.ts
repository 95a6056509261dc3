import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Catalog } from '#domain/catalog/catalog';
import type { Store } from '#infra/database/connection';

/** One entry of the catalog: the plan of a price, or of all the prices of a product. */
@Entity('catalog')
export class Mapping {
  @PrimaryColumn('text') paddle_id!: string;
  @Column('text') plan!: string;
}

export async function readCatalog(store: Store): Promise<Catalog> {
  const mappings = await store.with(Mapping, (catalog) =>
    catalog.find({ order: { plan: 'ASC', paddle_id: 'ASC' } }),
  );
  return new Map(mappings.map(({ paddle_id, plan }) => [paddle_id, plan]));
}
