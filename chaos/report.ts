import { availableParallelism, cpus } from 'node:os';
import { printTable } from '../bench/report/tables.js';
import { KEYS } from './expected.js';
import type { Findings } from './run.js';

const PADDLE_WAITS_MS = 5000;
/** A failed connection, an acknowledgement, and "send it again". */
const EXPECTED_STATUSES = [0, 200, 503];
const DIFFERENCES_SHOWN = 5;

/** Prints the run as Markdown, and tells whether every check held. */
export function report(findings: Findings, seed: number, postgresVersion: string): boolean {
  const { events, faults, traffic, follower, differences } = findings;
  const statuses = [...traffic.statuses].sort(([a], [b]) => a - b);
  const odd = statuses.filter(([status]) => !EXPECTED_STATUSES.includes(status));
  const slowestMs = Math.ceil(traffic.slowestMs);

  console.log(
    `\nSeed ${seed}, ${availableParallelism()} cores of ${cpus()[0]?.model}, ` +
      `Node.js ${process.version}, PostgreSQL ${postgresVersion}.\n`,
  );
  printTable(
    ['Figure', 'Value'],
    [
      ['Events', events],
      ...Object.entries(findings.rows).map(([table, count]) => [`Rows in \`${table}\``, count]),
      ['Customers erased', findings.erased],
      ['Faults', faults.length],
      ...statuses.map(([status, count]) => [
        status ? `Attempts answered ${status}` : 'Attempts whose connection failed',
        count,
      ]),
      ['Changes followed', follower.changes],
      ['Seconds', Math.round(process.uptime())],
    ],
  );
  printTable(
    ['Fault', 'Times'],
    [...new Set(faults)].sort().map((name) => [name, faults.filter((one) => one === name).length]),
  );

  const none = (name: string, count: number): Check => [name, count, count === 0];
  const checks: Check[] = [
    none('Acknowledged events with no row', traffic.lost),
    none('Deliveries never acknowledged', traffic.abandoned),
    none(
      'Answers other than 200 and 503',
      odd.reduce((sum, [, count]) => sum + count, 0),
    ),
    ['Slowest attempt in ms, under 5,000', slowestMs, slowestMs < PADDLE_WAITS_MS],
    ['Rows in the log, one per event', findings.logged, findings.logged === events],
    none('Events pending or failed', findings.unprojected),
    ...Object.keys(KEYS).map((name) =>
      none(
        `Rows of \`${name}\` unlike the truth`,
        differences.filter(({ relation }) => relation === name).length,
      ),
    ),
    none('Events of erased customers left whole', findings.unredacted),
    none('Changes that did not follow from the one before', follower.breaks),
  ];
  printTable(
    ['Check', 'Found', 'Result'],
    checks.map(([name, found, holds]) => [name, found, holds ? 'holds' : '**fails**']),
  );
  for (const difference of differences.slice(0, DIFFERENCES_SHOWN)) {
    console.log(JSON.stringify(difference));
  }
  return checks.every(([, , holds]) => holds);
}

type Check = [name: string, found: number, holds: boolean];
