import { type Matches, Search } from '#projector';
import { run } from '../shared/context.js';
import { type JsonOption, print, printTable, remark, report } from '../shared/output.js';

export async function search(words: string[], options: JsonOption): Promise<void> {
  const { data, has_more } = await run(() => new Search({ q: words.join(' ') }));
  report(options, data, printMatches);
  if (has_more) remark('More match. Add a word, or give the email.');
}

function printMatches(matches: Matches['data']): void {
  if (matches.length === 0) return print('Nothing matches.');
  printTable(
    ['KIND', 'ID', 'NAME', 'EMAIL'],
    matches.map(({ kind, id, name, email }) => [kind, id, name, email]),
  );
}
