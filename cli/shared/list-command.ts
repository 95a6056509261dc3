import type { Command } from 'commander';
import { printable } from '#infra/app/run-main';
import type { Page } from '#projector';
import { type Cell, type JsonOption, print, printTable, report } from './output.js';

interface Listing<Row> {
  fetch(input: object): Promise<Page<Row>>;
  columns: Record<string, (row: Row) => Cell>;
  whenEmpty: string | ((input: object) => string);
}

/** Makes a command print one page of a list. Its other options are the list's filters. */
export function asList<Row>(command: Command, listing: Listing<Row>): Command {
  return command
    .option('--limit <rows>', 'the most rows to print (default: 100)')
    .option('--after <cursor>', 'continue an earlier page')
    .option('--json', 'print JSON')
    .action(async ({ json, ...input }: JsonOption) => {
      const { data, next } = await listing.fetch(input);
      const cells = Object.values(listing.columns);
      report({ json }, data, (rows) =>
        rows.length === 0
          ? print(
              typeof listing.whenEmpty === 'string' ? listing.whenEmpty : listing.whenEmpty(input),
            )
          : printTable(
              Object.keys(listing.columns),
              rows.map((row) => cells.map((cell) => cell(row))),
            ),
      );
      if (next) console.error(printable(`There are more. Continue with --after ${next}`));
    });
}
