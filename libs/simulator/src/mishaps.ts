import type { Envelope } from './payloads.js';
import { randomFor } from './random.js';

export interface Mishaps {
  seed?: number;
  /** The share of events that are never delivered. */
  drop?: number;
  /** The share of events that are delivered twice, the second time as a new notification. */
  repeat?: number;
  /** How many deliveries are held back and let go in random order. */
  shuffle?: number;
  onDrop?: (event: Envelope) => void;
}

/** The events as they reach a destination: some twice, some never, and out of order. */
export function* withMishaps(events: Iterable<Envelope>, mishaps: Mishaps): Generator<Envelope> {
  const { seed = 1, drop = 0, repeat = 0, shuffle = 0 } = mishaps;
  const random = randomFor(`mishaps:${seed}`);
  const held: Envelope[] = [];
  const release = (): Envelope[] => held.splice(Math.floor(random() * held.length), 1);

  for (const event of events) {
    if (random() < drop) {
      mishaps.onDrop?.(event);
      continue;
    }
    held.push(event);
    if (random() < repeat) held.push({ ...event, notification_id: `${event.notification_id}r` });
    while (held.length > shuffle) yield* release();
  }
  while (held.length > 0) yield* release();
}
