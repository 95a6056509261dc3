import { CATALOG, type Catalog, IGNORED } from './prices.js';

interface Terms {
  includes?: string[];
  features?: Record<string, boolean | number>;
}

/** Everything that a seller's catalog file says. */
export interface Offer {
  catalog: Catalog;
  /** Price and product ids. */
  ignored?: readonly string[];
  terms?: Readonly<Record<string, Terms>>;
}

/** Tiers with features, and nothing left over but the new price. */
export const TIERED_OFFER: Offer = {
  catalog: CATALOG,
  ignored: IGNORED,
  terms: {
    listing: { features: { photos: 3 } },
    premium: { includes: ['listing'], features: { photos: 20, analytics: true } },
    lifetime: { includes: ['premium'] },
  },
};

/** The offer as `catalog apply` takes it. */
export function catalogFile({ catalog, ignored = [], terms = {} }: Offer): object {
  const byKind = (ids: readonly string[]): object => ({
    prices: ids.filter((id) => id.startsWith('pri_')),
    products: ids.filter((id) => id.startsWith('pro_')),
  });
  const plans = [...Object.values(catalog), ...Object.keys(terms)].map((plan): [string, object] => [
    plan,
    { ...byKind(Object.keys(catalog).filter((id) => catalog[id] === plan)), ...terms[plan] },
  ]);
  return { plans: Object.fromEntries(plans), ignore: byKind(ignored) };
}
