/** What the simulated seller sells. */
export const PRICES = {
  listing: { priceId: 'pri_listing', productId: 'pro_listing', productName: 'Directory listing' },
  premium: { priceId: 'pri_premium', productId: 'pro_premium', productName: 'Premium listing' },
  featured: { priceId: 'pri_featured', productId: 'pro_featured', productName: 'Front page spot' },
  /** The seller made this price in Paddle and has not mapped it yet. */
  new: { priceId: 'pri_spotlight', productId: 'pro_spotlight', productName: 'Spotlight listing' },
  lifetime: {
    priceId: 'pri_lifetime',
    productId: 'pro_lifetime',
    productName: 'Lifetime listing',
    amount: 29_900,
    isOneTime: true,
  },
  /** It is under the product of a recurring price, whose plan it must never grant. */
  setUp: {
    priceId: 'pri_setup',
    productId: 'pro_listing',
    productName: 'Directory listing',
    amount: 4900,
    isOneTime: true,
  },
  credits: {
    priceId: 'pri_credits',
    productId: 'pro_credits',
    productName: 'Credit pack',
    amount: 999,
    isOneTime: true,
  },
} as const;

/** Plan names by price or product id. */
export type Catalog = Readonly<Record<string, string>>;

/** Maps every price that should grant a plan, but for the new one. */
export const CATALOG: Catalog = {
  [PRICES.listing.priceId]: 'listing',
  [PRICES.premium.priceId]: 'premium',
  [PRICES.featured.priceId]: 'featured',
  [PRICES.lifetime.priceId]: 'lifetime',
};

export const FULL_CATALOG: Catalog = { ...CATALOG, [PRICES.new.priceId]: 'spotlight' };

/** The prices that grant nothing, which a tidy seller lists under `ignore`. */
export const IGNORED: readonly string[] = [PRICES.setUp.priceId, PRICES.credits.priceId];
