import { median, percentile, timed } from '../lab/timing.js';
import type { Job, Order, Outcome } from './generator.js';
import { Sender } from './sender.js';
import { requestsOf } from './traffic.js';

/** Contenders that follow one another get the very same bytes, until the signatures grow old. */
const KEEP_MS = 150_000;
const prepared = new Map<string, Buffer[]>();

function requestsFor({ stream, from, count }: Job): Buffer[] {
  const key = JSON.stringify([stream, from, count]);
  if (!prepared.has(key)) {
    prepared.set(key, requestsOf(stream, from, count));
    setTimeout(() => prepared.delete(key), KEEP_MS);
  }
  return prepared.get(key)!;
}

let requests: Buffer[] = [];

/** Each connection sends its next request as soon as it has the answer to its last. */
async function fire({ url, connections }: Job): Promise<Outcome> {
  const senders = await Promise.all(Array.from({ length: connections }, () => Sender.open(url)));
  const waits: number[] = [];
  let next = 0;
  const keepSending = async (sender: Sender): Promise<void> => {
    while (next < requests.length) {
      const start = performance.now();
      await sender.send(requests[next++]!);
      waits.push(performance.now() - start);
    }
    sender.close();
  };
  const elapsedMs = await timed(() => Promise.all(senders.map(keepSending)));
  return { elapsedMs, medianMs: median(waits), p99Ms: percentile(waits, 99) };
}

process.on('disconnect', () => process.exit());
process.on('message', ({ step, job }: Order) => {
  if (step === 'fire') return void fire(job).then((outcome) => process.send!(outcome));
  requests = requestsFor(job);
  process.send!({});
});
