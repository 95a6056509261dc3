import type { Random } from '#simulator/random';
import type { Stage } from '../stage.js';
import type { Traffic } from '../traffic.js';
import type { Verdicts } from '../verdicts.js';

/** The seed's choices for one fault. */
export interface Dice {
  random: Random;
  /** A fraction of a second. */
  holdMs: number;
  /** The same, or now and then longer than Paddle waits. */
  outageMs: number;
}

export interface Occasion extends Dice {
  traffic: Traffic;
  verdicts: Verdicts;
}

export interface Fault {
  /** How many of a thousand faults are of this kind. What reads the whole log is rare. */
  weight: number;
  /** Two faults that need the same thing never come together. */
  needs?: 'server' | 'reprojection';
  /** Does its damage whatever other faults do meanwhile, and resolves once the cause is gone. */
  strike(stage: Stage, occasion: Occasion): Promise<unknown>;
}

export function oneOf<T>(choices: readonly T[], random: Random): T {
  return choices[Math.floor(random() * choices.length)]!;
}
