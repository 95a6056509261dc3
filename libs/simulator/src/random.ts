import { createHash } from 'node:crypto';

/** Gives numbers from 0 up to, but not including, 1. */
export type Random = () => number;

/** The same key always gives the same numbers, so any part of a simulation can be made alone. */
export function randomFor(key: string): Random {
  let block = createHash('sha512').update(key).digest();
  let offset = 0;
  return () => {
    if (offset === block.length) {
      block = createHash('sha512').update(block).digest();
      offset = 0;
    }
    offset += 4;
    return block.readUInt32BE(offset - 4) / 2 ** 32;
  };
}

/** One of the keys, each as likely as its weight. */
export function choose<Key extends string>(
  weights: Partial<Record<Key, number>>,
  random: Random,
): Key {
  const entries = Object.entries(weights) as [Key, number][];
  let rest = random() * entries.reduce((sum, [, weight]) => sum + weight, 0);
  return entries.find(([, weight]) => (rest -= weight) < 0)![0];
}
