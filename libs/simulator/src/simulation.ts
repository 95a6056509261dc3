import { type Account, type Cursor, type EventCursor, inOrder } from './account.js';
import { lifecycle, type Step } from './lifecycle.js';
import { allReports, type Moment, subscriptionReport } from './moment.js';
import { type Entity, type Envelope, envelope, subscription } from './payloads.js';
import { CATALOG, type Catalog } from './prices.js';
import { randomFor } from './random.js';
import { trueRow, type TrueRow } from './truth.js';

interface SimulationOptions {
  subscriptions: number;
  /** A whole number below 100,000,000. Simulations with different seeds share no id. */
  seed?: number;
  /** How many billing periods each subscription lives through. Each starts with one event. */
  periods?: number;
  periodDays?: number;
  /** When the history ends, in Unix milliseconds. By default ten minutes ago. */
  endsAt?: number;
  /**
   * `subscriptions` makes exactly `subscriptions * periods` events. `everything` adds customers,
   * addresses, transactions, adjustments, and the twin that shares a microsecond with `created`.
   */
  mix?: 'subscriptions' | 'everything';
  /** The `custom_data.ledger_token` of the subscription with this number, counted from 0. */
  tokenFor?: (number: number) => string | undefined;
}

const DAY_MS = 86_400_000;
const EVENT_IDS_PER_MOMENT = 10;
const SERIAL_DIGITS = 16;
/** Paddle stamps an event a little after it changed the entity. */
const EVENT_LAG_MS = 400;

/**
 * A seller's whole history at Paddle. Nothing is stored: the subscriptions take turns, one period
 * at a time, so that every event follows from the seed and its position.
 */
export class Simulation implements Account {
  readonly subscriptionCount: number;
  /** Give these to another process to get the same simulation there. */
  readonly options: Required<SimulationOptions>;

  constructor(options: SimulationOptions) {
    this.subscriptionCount = options.subscriptions;
    this.options = {
      seed: 1,
      periods: 6,
      periodDays: 30,
      endsAt: Date.now() - 600_000,
      mix: 'subscriptions',
      tokenFor: () => undefined,
      ...options,
    };
  }

  /** Every event, oldest first. */
  *events(cursor: EventCursor = {}): Generator<Envelope> {
    const turns = this.subscriptionCount * this.options.periods;
    const since = cursor.since === undefined ? '' : new Date(cursor.since).toISOString();
    for (const turn of positions(turns, cursor, EVENT_IDS_PER_MOMENT)) {
      if (this.timeOf(turn, EVENT_LAG_MS) >= since) {
        yield* inOrder(this.eventsAt(turn), (event) => event.event_id, cursor);
      } else if (cursor.descending) return;
    }
  }

  /** Every subscription as it stands at the end. */
  *subscriptions(cursor: Cursor = {}): Generator<Entity> {
    for (const number of positions(this.subscriptionCount, cursor)) {
      if (this.subscriptionId(number) === cursor.after) continue;
      yield subscription(this.momentAfter(number, this.life(number)));
    }
  }

  /** What the projection must hold under this catalog, in the order of subscription ids. */
  *truth(catalog: Catalog = CATALOG): Generator<TrueRow> {
    for (const number of positions(this.subscriptionCount, {})) {
      const life = this.life(number);
      yield trueRow(this.momentAfter(number, life), life, catalog);
    }
  }

  subscriptionId(number: number): string {
    return this.id('sub', number);
  }

  private eventsAt(turn: number): Envelope[] {
    const number = turn % this.subscriptionCount;
    const life = this.life(number, Math.floor(turn / this.subscriptionCount) + 1);
    const moment = this.momentAfter(number, life);
    const reports =
      this.options.mix === 'everything' ? allReports(moment) : [subscriptionReport(moment)];
    const microseconds = String(turn % 1000).padStart(3, '0');
    const occurredAt = this.timeOf(turn, EVENT_LAG_MS).replace('Z', `${microseconds}Z`);
    return reports.map(([eventType, data], index) => {
      const eventId = this.id('evt', turn * EVENT_IDS_PER_MOMENT + index);
      return envelope({ eventId, eventType, occurredAt, data });
    });
  }

  private life(number: number, count?: number): Step[] {
    return lifecycle(randomFor(`${this.options.seed}:${number}`), this.options.periods, count);
  }

  private momentAfter(number: number, life: Step[]): Moment {
    const step = life.at(-1)!;
    const turn = (life.length - 1) * this.subscriptionCount + number;
    const periodStart = this.timeOf(turn);
    const periodEnd = this.timeOf(turn + this.subscriptionCount);
    // Every tenth subscription is the second one of the customer before.
    const customerNumber = number % 10 === 9 ? number - 1 : number;
    const token = this.options.tokenFor(number);
    return {
      ...step,
      id: this.subscriptionId(number),
      customerId: this.id('ctm', customerNumber),
      customerNumber,
      transactionId: this.id('txn', turn),
      createdAt: this.timeOf(number),
      updatedAt: periodStart,
      periodStart,
      periodEnd,
      scheduledChange:
        step.move === 'scheduleCancellation' ? { action: 'cancel', effectiveAt: periodEnd } : null,
      customData: token === undefined ? null : { ledger_token: token },
    };
  }

  private timeOf(turn: number, lagMs = 0): string {
    const { endsAt, periods, periodDays } = this.options;
    const periodsLeft = periods - (turn + 1) / this.subscriptionCount;
    return new Date(endsAt - periodsLeft * periodDays * DAY_MS + lagMs).toISOString();
  }

  /** Has Paddle's 26 characters, and sorts by serial number as Paddle's ids sort by time. */
  private id(prefix: string, serial: number): string {
    const seed = String(this.options.seed).padStart(8, '0');
    return `${prefix}_01${seed}${String(serial).padStart(SERIAL_DIGITS, '0')}`;
  }
}

/** Counts through `count` positions, starting at the one that holds the cursor's id. */
function* positions(count: number, cursor: Cursor, idsEach = 1): Generator<number> {
  const first = cursor.descending ? count - 1 : 0;
  let position = cursor.after
    ? Math.floor(Number(cursor.after.slice(-SERIAL_DIGITS)) / idsEach)
    : first;
  for (; position >= 0 && position < count; position += cursor.descending ? -1 : 1) yield position;
}
