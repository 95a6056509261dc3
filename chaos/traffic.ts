import { deliver } from '#simulator/deliver';
import { withMishaps } from '#simulator/mishaps';
import type { Envelope } from '#simulator/payloads';
import type { Simulation } from '#simulator/simulation';
import { SECRET } from '../bench/lab/processes.js';
import type { Stage } from './stage.js';

const MISHAPS = { repeat: 0.05, shuffle: 500 };
/** Paddle's sixty attempts span days. These are close together, so there are more of them. */
const DELIVERY = { secret: SECRET, connections: 64, retryMs: 10, attempts: 300 };

/** Paddle's side of the run: it delivers a share of the events at a time, and keeps the score. */
export class Traffic {
  /** How many attempts got each status. 0 is a failed connection. */
  readonly statuses = new Map<number, number>();
  slowestMs = 0;
  abandoned = 0;
  /** Events that got a 200 and were not in the log right afterwards. */
  lost = 0;
  private readonly deliveries: Iterator<Envelope>;

  constructor(
    private readonly stage: Stage,
    simulation: Simulation,
  ) {
    const { seed } = simulation.options;
    this.deliveries = withMishaps(simulation.events(), { ...MISHAPS, seed });
  }

  /** Delivers the next `count`, and calls `disturb` once `calm` of them are acknowledged. */
  async send(count: number, calm = 0, disturb?: () => Promise<unknown>): Promise<void> {
    const acknowledged = new Set<string>();
    let onCalmOver: () => void;
    const calmOver = new Promise<void>((resolve) => (onCalmOver = resolve));
    const delivery = deliver(this.take(count), {
      ...DELIVERY,
      urls: this.stage.webhooks.map(({ url }) => `${url}/paddle/webhook`),
      onAnswer: ({ event, status }) => {
        this.statuses.set(status, (this.statuses.get(status) ?? 0) + 1);
        if (status === 200 && acknowledged.add(event.event_id).size >= calm) onCalmOver();
      },
    });
    const [report] = await Promise.all([
      delivery,
      Promise.race([calmOver, delivery]).then(disturb),
    ]);
    this.slowestMs = Math.max(this.slowestMs, report.slowestMs);
    this.abandoned += report.abandoned;

    // Now rather than at the end, when a repeated delivery could have covered a loss.
    const missing = await this.stage.database.query(
      `SELECT FROM unnest($1::text[]) AS id
       WHERE NOT EXISTS (SELECT FROM paddle.events WHERE event_id = id)`,
      [[...acknowledged]],
    );
    this.lost += missing.length;
  }

  private *take(count: number): Generator<Envelope> {
    for (let left = count; left > 0; left--) {
      const next = this.deliveries.next();
      if (next.done) return;
      yield next.value;
    }
  }
}
