// The truth is worked out from the simulated history. It reads no event and shares no code with
// the fold.
export * from './truth/access.js';
export * from './truth/customer.js';
export * from './truth/sale.js';
export * from './truth/subscription.js';
