interface Calendar {
  subscriptions: number;
  periods: number;
  periodDays: number;
  endsAt: number;
}

const DAY_MS = 86_400_000;
/** All that happens in a turn lies within this many seconds. */
const TURN_SECONDS = 300;

/**
 * So many seconds before or after a turn. Each period has one turn for every subscription, and they
 * are evenly spaced.
 */
export class Time {
  constructor(
    private readonly calendar: Calendar,
    readonly turn: number,
    private readonly seconds = 0,
  ) {}

  plus(seconds: number): Time {
    return new Time(this.calendar, this.turn, this.seconds + seconds);
  }

  /** The same second of the same subscription's next turn, unless the history ends first. */
  nextPeriod(): Time | undefined {
    const { subscriptions, periods } = this.calendar;
    const turn = this.turn + subscriptions;
    return turn < subscriptions * periods ? new Time(this.calendar, turn, this.seconds) : undefined;
  }

  get ms(): number {
    const { subscriptions, periods, periodDays, endsAt } = this.calendar;
    const periodMs = periodDays * DAY_MS;
    const periodsLeft = periods - (this.turn + 1) / subscriptions;
    // In a crowded history seconds pass faster, so that turns never overlap and ids sort by time.
    const secondMs = Math.min(1000, periodMs / subscriptions / TURN_SECONDS);
    return Math.floor(endsAt - periodsLeft * periodMs + this.seconds * secondMs);
  }

  /** RFC 3339, with any digits that are to follow the milliseconds. */
  text(finerDigits = ''): string {
    return new Date(this.ms).toISOString().replace('Z', `${finerDigits}Z`);
  }
}
