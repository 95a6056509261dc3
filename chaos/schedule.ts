import { randomFor } from '#simulator/random';
import type { FaultName, Occasion } from './faults.js';

export interface Scheduled extends Occasion {
  name: FaultName;
}

/** Longer than Paddle waits, so that an answer with no deadline of its own would come too late. */
const LONG_HOLD_MS = 5500;
const SHORT_HOLD_MS = 700;
const DECKS_PER_LONG_HOLD = 5;

/** Deals the faults from shuffled decks, so that even a short run meets every kind. */
export function schedule(names: readonly FaultName[], count: number, seed: number): Scheduled[] {
  const random = randomFor(`faults:${seed}`);
  const deck: FaultName[] = [];
  return Array.from({ length: count }, (_, turn) => {
    if (deck.length === 0) deck.push(...names);
    const isLong = Math.floor(turn / names.length) % DECKS_PER_LONG_HOLD === 0;
    return {
      name: deck.splice(Math.floor(random() * deck.length), 1)[0]!,
      holdMs: isLong ? LONG_HOLD_MS : SHORT_HOLD_MS,
      random: randomFor(`fault:${seed}:${turn}`),
    };
  });
}
