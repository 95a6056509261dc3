import type { Projection } from '../engine/projection.js';
import { ADJUSTMENT } from './adjustment.projection.js';
import { SUBSCRIPTION } from './subscription.projection.js';

/** Every kind of entity. Events of any other type are only logged. */
export const PROJECTIONS: readonly Projection[] = [SUBSCRIPTION, ADJUSTMENT];
