import { ADJUSTMENT_EVENT_TYPES, SUBSCRIPTION_EVENT_TYPES } from '#domain/event';

/** What a destination at Paddle must subscribe to. Any other type is only logged. */
export const EVENT_TYPES = [...SUBSCRIPTION_EVENT_TYPES.toSorted(), ...ADJUSTMENT_EVENT_TYPES];
