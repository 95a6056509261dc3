/** Plan names by price id or product id. */
export type Catalog = ReadonlyMap<string, string>;

/** A price, and the product that it is of. */
export interface Priced {
  price_id: string;
  product_id: string | null;
}

/** The price's own plan, or else its product's. */
export function planOf(item: Priced, catalog: Catalog): string | null {
  return catalog.get(item.price_id) ?? catalog.get(item.product_id ?? '') ?? null;
}

export interface CatalogEdit {
  paddle_id: string;
  from: string | null;
  to: string | null;
}

export function catalogEdits(before: Catalog, after: Catalog): CatalogEdit[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .sort()
    .map((id) => ({ paddle_id: id, from: before.get(id) ?? null, to: after.get(id) ?? null }))
    .filter((edit) => edit.from !== edit.to);
}
