import type { Status } from '../payloads.js';
import { PRICES } from '../prices.js';
import { choose, type Random } from '../random.js';

export interface Item {
  priceId: string;
  productId: string;
  productName: string;
  quantity: number;
}

/** What happened to a subscription at the start of one billing period, and how it stood after. */
export interface Step {
  move: Move;
  status: Status;
  items: readonly Item[];
}

type Move = keyof typeof MOVES;

/** The subscription event that reports each move, and the status that it leaves. */
export const MOVES = {
  subscribe: { event: 'created', status: 'active' },
  startTrial: { event: 'created', status: 'trialing' },
  extendTrial: { event: 'updated', status: 'trialing' },
  convert: { event: 'activated', status: 'active' },
  renew: { event: 'updated', status: 'active' },
  changeItems: { event: 'updated', status: 'active' },
  moveToNewPrice: { event: 'updated', status: 'active' },
  refund: { event: 'updated', status: 'active' },
  scheduleCancellation: { event: 'updated', status: 'active' },
  failPayment: { event: 'past_due', status: 'past_due' },
  pause: { event: 'paused', status: 'paused' },
  resume: { event: 'resumed', status: 'active' },
  chargeBack: { event: 'canceled', status: 'canceled' },
  cancel: { event: 'canceled', status: 'canceled' },
} as const satisfies Record<string, { event: string; status: Status }>;

/**
 * The first `count` steps of a life of `length` steps. Only the last step may cancel, so that
 * every subscription has the same number of events and any event can be found by arithmetic.
 */
export function lifecycle(random: Random, length: number, count = length): Step[] {
  const steps: Step[] = [];
  while (steps.length < count) {
    const previous = steps.at(-1);
    const move = choose(movesAfter(previous, steps.length === length - 1), random);
    steps.push({ move, status: MOVES[move].status, items: itemsAfter(move, previous, random) });
  }
  return steps;
}

/** The moves that can follow a step, each with its weight. */
function movesAfter(step: Step | undefined, isLast: boolean): Partial<Record<Move, number>> {
  const ending = isLast ? 1 : 0;
  if (!step) return { subscribe: 75, startTrial: 25 };
  if (step.move === 'scheduleCancellation') return { renew: 20, cancel: 80 * ending };
  if (step.status === 'trialing') return { extendTrial: 60, convert: 40, cancel: 20 * ending };
  if (step.status === 'past_due') return { renew: 60, pause: 10, cancel: 30 * ending };
  if (step.status === 'paused') return { resume: 70, cancel: 30 * ending };
  return {
    renew: 60,
    changeItems: 12,
    moveToNewPrice: 2,
    refund: 1,
    scheduleCancellation: 10,
    failPayment: 9,
    pause: 6,
    chargeBack: 2 * ending,
    cancel: 5 * ending,
  };
}

function itemsAfter(move: Move, previous: Step | undefined, random: Random): readonly Item[] {
  if (previous && move === 'moveToNewPrice') {
    return [{ ...PRICES.new, quantity: 1 }, ...previous.items.slice(1)];
  }
  if (previous && move !== 'changeItems') return previous.items;

  const main = { ...PRICES[choose({ listing: 70, premium: 30 }, random)], quantity: 1 };
  const addOn = { ...PRICES.featured, quantity: 1 + Math.floor(random() * 5) };
  return random() < 0.8 ? [main, addOn] : [main];
}
