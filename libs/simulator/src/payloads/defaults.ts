/** The time of everything whose time was not given. */
export const DEFAULT_TIME = '2025-01-01T00:00:00Z';

/** So far ahead that a subscription whose period was not given is never overdue. */
export const DEFAULT_PERIOD_END = '2099-01-01T00:00:00Z';

export const DEFAULT_ITEMS = [{ priceId: 'pri_listing' }];
