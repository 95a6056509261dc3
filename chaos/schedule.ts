import { choose, randomFor } from '#simulator/random';
import type { Dice } from './faults/fault.js';
import { type FaultName, FAULTS } from './faults/faults.js';

export interface Scheduled extends Dice {
  name: FaultName;
}

/** Longer than Paddle waits, so that an answer with no deadline of its own would come too late. */
const LONG_OUTAGE_MS = 5500;
const LONG_OUTAGE_SHARE = 0.04;
const HOLD_MS = { least: 100, spread: 250 };
const PAIR_SHARE = 0.25;
/** The odds of a kind that has had its share, so that it comes only when no other fits. */
const LAST_RESORT = 0.001;

/**
 * Deals the faults into waves of two or three that strike together. Every kind comes once, with a
 * long outage, before any comes again. In the end each has had about the share of its weight.
 */
export function schedule(names: readonly FaultName[], count: number, seed: number): Scheduled[][] {
  const random = randomFor(`faults:${seed}`);
  const weights = names.reduce((sum, name) => sum + FAULTS[name].weight, 0);
  const due = new Map(names.map((name) => [name, (count * FAULTS[name].weight) / weights]));
  const unmet = new Set(names);
  const oddsOf = (name: FaultName): number =>
    unmet.has(name) ? 1 : Math.max(due.get(name)!, LAST_RESORT);

  const waves: Scheduled[][] = [];
  for (let turn = 0; turn < count;) {
    const wave: Scheduled[] = [];
    const size = waveSize(count - turn, random());
    while (wave.length < size) {
      const fitting = [...(unmet.size > 0 ? unmet : names)].filter((name) =>
        wave.every((other) => needOf(other.name) !== needOf(name)),
      );
      if (fitting.length === 0) break;
      const odds = Object.fromEntries(fitting.map((name) => [name, oddsOf(name)]));
      const name = choose<FaultName>(odds, random);
      due.set(name, due.get(name)! - 1);
      const isLong = unmet.delete(name) || random() < LONG_OUTAGE_SHARE;
      const holdMs = HOLD_MS.least + HOLD_MS.spread * random();
      const outageMs = isLong ? LONG_OUTAGE_MS : holdMs;
      wave.push({ name, holdMs, outageMs, random: randomFor(`fault:${seed}:${turn++}`) });
    }
    waves.push(wave);
  }
  return waves;
}

/** Never such that the last fault is left alone. */
function waveSize(faultsLeft: number, roll: number): number {
  if (faultsLeft <= 3) return faultsLeft;
  return faultsLeft === 4 || roll < PAIR_SHARE ? 2 : 3;
}

function needOf(name: FaultName): string {
  return FAULTS[name].needs ?? name;
}
