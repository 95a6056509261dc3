import { type Offer, TIERED_OFFER } from '#simulator/offer';
import { CATALOG, FULL_CATALOG, PRICES } from '#simulator/prices';

/** The catalogs that the seller goes round. Each step changes the access of many buyers. */
export const OFFERS: readonly Offer[] = [
  { catalog: CATALOG },
  {
    // Neither product may give its one-time price a plan.
    catalog: {
      [PRICES.listing.productId]: 'listing',
      [PRICES.lifetime.productId]: 'lifetime',
      [PRICES.credits.priceId]: 'credits',
    },
    ignored: [PRICES.premium.priceId, PRICES.featured.productId],
    terms: { credits: { includes: ['listing'] } },
  },
  { ...TIERED_OFFER, catalog: FULL_CATALOG },
  {
    // It edits no id of the lifetime deal, whose buyers reach `badge` in two ways.
    ...TIERED_OFFER,
    terms: {
      ...TIERED_OFFER.terms,
      badge: {},
      listing: { includes: ['badge'] },
      premium: { includes: ['listing', 'badge'] },
    },
  },
];
