import type { Command } from 'commander';
import { parse } from 'yaml';
import { InvalidInput, messageOf, Refused } from '#infra/errors';
import { count } from '#infra/numbers';
import { readText } from '#infra/read-text';
import { ApplyCatalog } from '#projector/catalog/apply-catalog.command';
import type { CatalogDocument } from '#projector/catalog/catalog-document';
import type { CatalogEditInput, CatalogReport } from '#projector/catalog/catalog-editor';
import { MapPrice } from '#projector/catalog/map-price.command';
import { ShowCatalog } from '#projector/catalog/show-catalog.query';
import { UnmapPrice } from '#projector/catalog/unmap-price.command';
import type { Caller } from '#projector/admin/caller';
import { run } from '../context.js';
import { type JsonOption, print, printTable, report } from '../output.js';
import { printShifts } from '../print-shifts.js';
import { reportStored } from '../report-stored.js';

interface EditOptions extends JsonOption {
  dryRun?: boolean;
  force?: boolean;
}

export function addCatalog(program: Command): void {
  const catalog = program
    .command('catalog')
    .description('show or change which price is which plan');
  const editor = (usage: string, description: string): Command =>
    catalog
      .command(usage)
      .description(description)
      .option('--dry-run', 'only say what would change')
      .option('--force', 'even if it takes a plan from a paying customer')
      .option('--json', 'print JSON');

  catalog
    .command('show')
    .description('print the catalog')
    .option('--json', 'print JSON that "catalog apply" takes')
    .action(async (options: JsonOption) => {
      report(options, await run(() => new ShowCatalog()), printCatalog);
    });

  editor('map <paddle_id> <plan>', 'map a price or a product to a plan, and replay').action(
    (paddle_id: string, plan: string, options: EditOptions) =>
      edit(options, (input, caller) => new MapPrice({ paddle_id, plan, ...input }, caller)),
  );
  editor('unmap <paddle_id>', 'remove a mapping, and replay').action(
    (paddle_id: string, options: EditOptions) =>
      edit(options, (input, caller) => new UnmapPrice({ paddle_id, ...input }, caller)),
  );
  editor('apply <file>', 'replace the catalog with a JSON or YAML file, and replay').action(
    (file: string, options: EditOptions) =>
      edit(options, (input, caller) => new ApplyCatalog(readDocument(file), input, caller)),
  );
}

async function edit(
  options: EditOptions,
  make: (input: CatalogEditInput, caller: Caller) => MapPrice | UnmapPrice | ApplyCatalog,
): Promise<void> {
  try {
    const input = { dry_run: options.dryRun, force: options.force };
    reportStored(options, await run((caller) => make(input, caller)), printReport);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    report(options, error.report as CatalogReport, ({ shifts }) => printShifts(shifts));
    throw new Refused(error.message.replace('with force', 'with --force'));
  }
}

/** JSON is YAML too. Keys stay text, so that a plan named 1.10 keeps its name. */
function readDocument(file: string): unknown {
  const text = readText(file).replace(/\r\n?/g, '\n');
  try {
    return parse(text, { stringKeys: true, logLevel: 'error' });
  } catch (error) {
    throw new InvalidInput(`${file} is not valid JSON or YAML: ${messageOf(error).trim()}`);
  }
}

function printCatalog({ plans }: CatalogDocument): void {
  const rows = Object.entries(plans).flatMap(([plan, { prices, products }]) =>
    [...prices, ...products].map((id) => [plan, id]),
  );
  if (rows.length > 0) printTable(['PLAN', 'PADDLE ID'], rows);
  else print('The catalog is empty. Add to it with "paddle-ledger catalog map PADDLE_ID PLAN".');
}

function printReport({ dry_run, edits, subscriptions, shifts, needs_force }: CatalogReport): void {
  if (edits.length === 0) print('The catalog already says this.');
  for (const { paddle_id, from, to } of edits) {
    print(`${paddle_id}: ${from ?? '(no plan)'} -> ${to ?? '(no plan)'}`);
  }
  printShifts(shifts);
  if (!dry_run) print(`Replayed ${count(subscriptions, 'subscription')}.`);
  else print(`This was a dry run.${needs_force ? ' The real one needs --force.' : ''}`);
}
