import { choose, randomFor } from '#simulator/random';
import type { Dice } from './faults/fault.js';
import { type FaultName, FAULTS } from './faults/faults.js';

export interface Scheduled extends Dice {
  name: FaultName;
}

/** Longer than Paddle waits, so that an answer with no deadline of its own would come too late. */
const LONG_OUTAGE_MS = 5500;
const LONG_OUTAGE_SHARE = 0.04;
const HOLD_MS = { least: 100, spread: 400 };
const PAIR_SHARE = 0.25;

/**
 * Deals the faults into waves of two or three that strike together. Every kind comes once, with a
 * long outage, before any is drawn by its weight. So even a short run meets them all.
 */
export function schedule(names: readonly FaultName[], count: number, seed: number): Scheduled[][] {
  const random = randomFor(`faults:${seed}`);
  const unmet = new Set(names);
  const waves: Scheduled[][] = [];
  for (let turn = 0; turn < count;) {
    const wave: Scheduled[] = [];
    // Never so that the last fault is left alone.
    const left = count - turn;
    const size = left <= 3 ? left : left === 4 || random() < PAIR_SHARE ? 2 : 3;
    while (wave.length < size) {
      const fitting = [...(unmet.size > 0 ? unmet : names)].filter((name) =>
        wave.every((other) => needOf(other.name) !== needOf(name)),
      );
      if (fitting.length === 0) break;
      const weights = fitting.map((name) => [name, unmet.has(name) ? 1 : FAULTS[name].weight]);
      const name = choose<FaultName>(Object.fromEntries(weights) as object, random);
      const isLong = unmet.delete(name) || random() < LONG_OUTAGE_SHARE;
      const holdMs = HOLD_MS.least + HOLD_MS.spread * random();
      const outageMs = isLong ? LONG_OUTAGE_MS : holdMs;
      wave.push({ name, holdMs, outageMs, random: randomFor(`fault:${seed}:${turn++}`) });
    }
    waves.push(wave);
  }
  return waves;
}

function needOf(name: FaultName): string {
  return FAULTS[name].needs ?? name;
}
