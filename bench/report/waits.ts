import { median, percentile } from '../lab/timing.js';
import { printTable } from './tables.js';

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
