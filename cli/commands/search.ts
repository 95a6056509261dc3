import type { Command } from 'commander';
import { type Matches, Search } from '#projector';
import { run } from '../shared/context.js';
import { type JsonOption, print, printTable, report } from '../shared/output.js';

export function addSearch(program: Command): void {
  program
    .command('search')
    .description('find any id, an email, an invoice number, or the start of any word of a name')
    .argument('<text...>')
    .option('--json', 'print JSON')
    .action(async (words: string[], { json }: JsonOption) => {
      const { data, has_more } = await run(() => new Search({ q: words.join(' ') }));
      report({ json }, data, printMatches);
      if (has_more) console.error('More match. Add a word, or give the email.');
    });
}

function printMatches(matches: Matches['data']): void {
  if (matches.length === 0) return print('Nothing matches.');
  printTable(
    ['KIND', 'ID', 'NAME', 'EMAIL'],
    matches.map(({ kind, id, name, email }) => [kind, id, name, email]),
  );
}
