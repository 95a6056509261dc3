import { median, percentile } from '../lab/timing.js';
import { printTable } from './tables.js';

export interface Latencies {
  title: string;
  /** From each 200 until the event showed. */
  waits: number[];
  /** For their 99th percentile. */
  targetMs: number;
}

/** One row for each named list of milliseconds. */
export function printWaits(title: string, lists: [name: string, waits: number[]][]): void {
  printTable(
    [title, 'Events', 'Median, ms', 'p99, ms', 'Worst, ms'],
    lists.map(([name, waits]) => [
      name,
      waits.length,
      median(waits),
      percentile(waits, 99),
      percentile(waits, 100),
    ]),
  );
}
