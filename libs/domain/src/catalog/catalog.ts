/** What the seller says of a plan, beyond which prices give it. */
export interface PlanTerms {
  /** An account and resource may rightly pay for it several times. */
  stackable: boolean;
}

export const PLAIN_TERMS: PlanTerms = { stackable: false };

export interface Catalog {
  /** Plan names by price id or product id. */
  mappings: ReadonlyMap<string, string>;
  /** By plan name. A plan with plain terms needs no entry. */
  plans: ReadonlyMap<string, PlanTerms>;
}

/** A price, and the product that it is of. */
export interface Priced {
  price_id: string;
  product_id: string | null;
}

/** The price's own plan, or else its product's. */
export function planOf(item: Priced, { mappings }: Catalog): string | null {
  return mappings.get(item.price_id) ?? mappings.get(item.product_id ?? '') ?? null;
}
