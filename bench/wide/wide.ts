import { runCommand } from '../lab/callers.js';
import type { Lab } from '../lab/lab.js';
import { atRest, drained } from '../lab/ledger.js';
import { startApp } from '../lab/processes.js';
import { atMost, figure, printTable, progress } from '../report/tables.js';
import { timeCommands, untimedCommands } from './commands.js';
import { timeConsole, untimedPages } from './pages.js';
import { printStartUp } from './start-up.js';
import { timeRoutes, untimedRoutes } from './routes.js';
import type { Timing } from './timing.js';
import { createUntunedLedger } from './untuned-ledger.js';
import { timeViews } from './views.js';

const PARTS = ['views', 'console', 'commands', 'routes'] as const;
type Part = (typeof PARTS)[number];

interface Survey {
  events: number;
  timings: Map<Part, Timing[]>;
  untimed: string[];
}

const FLAT = 3;

/** Everything that a user can call, on two sizes of a mix that the product was not tuned to. */
export async function wide(lab: Lab): Promise<void> {
  const chosen = lab.select(['start-up', ...PARTS]);
  if (chosen.includes('start-up')) await lab.scoped(() => printStartUp(lab));
  const parts = PARTS.filter((part) => chosen.includes(part));
  if (parts.length === 0) return;

  const small = await lab.scoped(() => survey(lab, parts, 100));
  const large = await lab.scoped(() => survey(lab, parts, lab.sized(10_000, 100)));

  const sizes = [small, large].map(({ events }) => `${figure(events)} events, ms`);
  for (const [part, timings] of large.timings) {
    const rows = timings.map(({ name, ms, grows }, index) => {
      const before = small.timings.get(part)![index]!.ms;
      const [, target, ratio, result] = atMost(name, FLAT, ms / before);
      const judged = grows ? ['none: it must grow', ratio, ''] : [target, ratio, result];
      return [`\`${name}\``, before, ms, ...judged] as const;
    });
    rows.sort((a, b) => b[2] - a[2]);
    printTable([`${part}, slowest first`, ...sizes, 'Target', 'Measured', 'Result'], rows);
  }
  if (large.untimed.length > 0) console.log(`Not timed: ${large.untimed.join(', ')}.`);
}

async function survey(lab: Lab, parts: readonly Part[], subscribers: number): Promise<Survey> {
  const ledger = await createUntunedLedger(lab, subscribers);
  const { database, events } = ledger;
  const untimed = parts.includes('commands') ? untimedCommands() : [];

  const measures: Record<Part, () => Promise<Timing[]>> = {
    views: () => timeViews(lab, database),
    async console() {
      const projector = await startApp(lab, database, 'projector');
      await atRest(database);
      untimed.push(...(await untimedPages(database)));
      return timeConsole(lab, database, projector);
    },
    commands: () => timeCommands(lab, ledger),
    async routes() {
      // With a recent check on record, the projector starts none of its own beside the routes.
      if (!parts.includes('commands')) await runCommand(lab, ledger.variables, ['reconcile']);
      const start = performance.now();
      const projector = await startApp(lab, database, 'projector', ledger.variables);
      const started = { name: 'start projector', ms: performance.now() - start };
      await drained(database).then(() => atRest(database));
      untimed.push(...(await untimedRoutes(projector)));
      return [started, ...(await timeRoutes(lab, projector))];
    },
  };

  const timings = new Map<Part, Timing[]>();
  for (const part of parts) {
    progress(`At ${figure(events)} events: ${part}`);
    timings.set(part, await lab.scoped(measures[part]));
  }
  return { events, timings, untimed };
}
