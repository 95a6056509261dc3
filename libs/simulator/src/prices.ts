/** What the simulated seller sells. */
export const PRICES = {
  listing: { priceId: 'pri_listing', productId: 'pro_listing', productName: 'Directory listing' },
  premium: { priceId: 'pri_premium', productId: 'pro_premium', productName: 'Premium listing' },
  featured: { priceId: 'pri_featured', productId: 'pro_featured', productName: 'Front page spot' },
  /** The seller made this price in Paddle and has not mapped it yet. */
  new: { priceId: 'pri_spotlight', productId: 'pro_spotlight', productName: 'Spotlight listing' },
} as const;

/** Plan names by price or product id. */
export type Catalog = Readonly<Record<string, string>>;

/** Maps every price but the new one. */
export const CATALOG: Catalog = {
  [PRICES.listing.priceId]: 'listing',
  [PRICES.premium.priceId]: 'premium',
  [PRICES.featured.priceId]: 'featured',
};

export const FULL_CATALOG: Catalog = { ...CATALOG, [PRICES.new.priceId]: 'spotlight' };
