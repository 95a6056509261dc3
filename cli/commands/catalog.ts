import type { Command } from 'commander';
import { isEdited } from '#domain/catalog/catalog-edits';
import { InvalidInput, messageOf } from '#infra/errors';
import { count } from '#infra/numbers';
import { readText } from '#infra/read-text';
import {
  ApplyCatalog,
  type Caller,
  type CatalogDocument,
  type CatalogEditInput,
  type CatalogReport,
  MapPrice,
  ShowCatalog,
  UnmapPrice,
} from '#projector';
import {
  consentOf,
  type ConsentOptions,
  reportChange,
  withConsentOptions,
} from '../shared/consent.js';
import { run } from '../shared/context.js';
import { type JsonOption, print, printTable, report } from '../shared/output.js';
import { printDiffs } from '../shared/print-diffs.js';

interface EditOptions extends ConsentOptions {
  force?: boolean;
}

export function addCatalog(program: Command): void {
  const catalog = program
    .command('catalog')
    .description('show or change which price is which plan');
  const editor = (usage: string, description: string): Command =>
    withConsentOptions(catalog.command(usage).description(description)).option(
      '--force',
      'even if it takes a plan from a paying customer',
    );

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
    async (file: string, options: EditOptions) => {
      const document = await readDocument(file);
      await edit(options, (input, caller) => new ApplyCatalog(document, input, caller));
    },
  );
}

async function edit(
  options: EditOptions,
  make: (input: CatalogEditInput, caller: Caller) => MapPrice | UnmapPrice | ApplyCatalog,
): Promise<void> {
  const input = { ...consentOf(options), force: options.force };
  await reportChange(
    options,
    run((caller) => make(input, caller)),
    printReport,
  );
}

/** JSON is YAML too. Keys stay text, so that a plan named 1.10 keeps its name. */
async function readDocument(file: string): Promise<unknown> {
  const { parse } = await import('yaml');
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

function printReport(result: CatalogReport): void {
  const { dry_run, edits, plan_edits, subscriptions, shifts, needs_force } = result;
  if (!isEdited(result)) print('The catalog already says this.');
  for (const { plan, from, to } of plan_edits)
    print(`${plan}: ${JSON.stringify(from ?? {})} -> ${JSON.stringify(to ?? {})}`);
  for (const { paddle_id, from, to } of edits) {
    print(`${paddle_id}: ${from ?? '(no plan)'} -> ${to ?? '(no plan)'}`);
  }
  printDiffs(shifts);
  if (!dry_run) print(`Replayed ${count(subscriptions, 'subscription')}.`);
  else print(`This was a dry run.${needs_force ? ' The real one needs --force.' : ''}`);
}
