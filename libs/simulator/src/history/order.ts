import type { Origin } from '../payloads.js';
import { choose, type Random } from '../random.js';
import type { StoryName } from './aftermath.js';
import type { CustomData } from './history.js';
import type { SoldItem } from './money.js';
import type { Time } from './time.js';

/** A turn has up to three orders. Each has its own ids and minute, in this order. */
export const SLOTS = { shopper: 0, period: 1, extra: 2 } as const;

/** How an order is left. A `draft` was abandoned, and the card of a `ready` one was declined. */
export type Settlement =
  | {
      status: 'draft' | 'ready' | 'billed' | 'past_due' | 'canceled';
      paidAt?: undefined;
      wasOverdue?: undefined;
    }
  | { status: 'completed'; paidAt: Time; wasOverdue?: boolean };

/** What somebody set out to buy, and whether they paid. */
export interface Order {
  slot: number;
  channel: 'checkout' | 'savedCard' | 'cardUpdate' | 'invoice';
  origin: Origin;
  items: readonly SoldItem[];
  currencyCode: string;
  customerNumber: number;
  subscription?: { id: string; periodStart: string; periodEnd: string };
  /** The token that its subscription carries, or else its own. */
  token: string | null;
  /** What the transaction itself carries. */
  customData: CustomData;
  /** When it is billed, or would have been. */
  at: Time;
  settlement: Settlement;
  /**
   * The refund or chargeback that must follow at once. Without it the story is chosen at random.
   */
  story?: StoryName;
}

export function paid(paidAt: Time): Settlement {
  return { status: 'completed', paidAt };
}

/** An invoice is paid soon, a period later or never. */
export function invoiceSettlement(at: Time, random: Random): Settlement {
  const fate = choose({ soon: 40, later: 30, billed: 20, canceled: 10 }, random);
  if (fate === 'billed' || fate === 'canceled') return { status: fate };
  const paidAt = fate === 'soon' ? at.plus(12) : at.nextPeriod();
  return paidAt ? paid(paidAt) : { status: 'billed' };
}
