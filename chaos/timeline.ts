import type { FaultName } from './faults/faults.js';

interface Entry {
  name: FaultName;
  seconds: number;
  /** The most faults that were under way at any moment of this one, itself included. */
  atOnce: number;
}

/** The faults as they really went. */
export class Timeline {
  readonly faults: Entry[] = [];
  private readonly underWay = new Set<Entry>();

  async record(name: FaultName, strike: () => Promise<unknown>): Promise<void> {
    const entry = { name, seconds: 0, atOnce: 1 };
    const start = process.uptime();
    this.underWay.add(entry);
    for (const each of this.underWay) each.atOnce = Math.max(each.atOnce, this.underWay.size);
    await strike();
    this.underWay.delete(entry);
    entry.seconds = process.uptime() - start;
    this.faults.push(entry);
  }
}
